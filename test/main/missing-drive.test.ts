// With Windows' rules for paths, nothing on this machine exists, and so every drive is missing.
import { expect, test, vi } from 'vitest';
import { checkDestination, realTarget } from '../../app/folder/destination.js';
import { clearDeadJobs, recoverFolder } from '../../app/folder/staging.js';
import { Places } from '../../main/host/places.js';

vi.mock('node:path', async (original) => ({ default: (await original()).win32 }));
vi.mock('../../app/system/installation.js', () => ({}));

test.each([
  [String.raw`Q:\data\out`, 'Q:\\'],
  [String.raw`\\server\share\out`, '\\\\server\\share\\'],
])('an output at %s is refused, and its drive is named', async (folder, drive) => {
  await recoverFolder(folder);
  clearDeadJobs(folder);
  expect(realTarget(folder)).toBe(folder);
  expect(() => checkDestination({ folder, overwrite: false, sources: [] })).toThrow(
    `is on ${drive}, which does not exist`,
  );
});

test('the window offers an output in its own folder for a source on such a drive', () => {
  expect(new Places(String.raw`C:\work`, []).newOutput([String.raw`Q:\a.jsonl`])).toBe(
    String.raw`C:\work\tfrecords`,
  );
});
