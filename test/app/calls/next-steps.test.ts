// Notices that say what a job for a model still needs.
import { expect, test } from 'vitest';
import { plan, profile } from '../../../app/index.js';
import { converted, hemline } from '../../support/calls.js';
import { folderOf, jsonl, wav } from '../../support/files.js';

const padded = () =>
  jsonl(
    { ids: [5, 6, 0, 0], mask: [1, 1, 0, 0] },
    { ids: [7, 0, 0, 0], mask: [1, 0, 0, 0] },
    { ids: [8, 9, 4, 0], mask: [1, 1, 1, 0] },
  );

test('padded rows are not called all real without a word on padding', async () => {
  const job = { sources: padded(), strategy: 'pack' } as const;
  expect((await plan(job)).notices).toEqual([expect.stringContaining('--unpad strips that')]);
  expect((await plan({ ...job, unpad: true })).notices.join()).not.toContain('--unpad');
  expect(hemline(['profile', job.sources]).stdout).toContain('`hemline audit` tells');
  expect(hemline(['profile', job.sources, '--unpad']).stdout).not.toContain('audit');
});

test('a mask that stripping has left with only ones is pointed out', async () => {
  const job = { sources: padded(), unpad: true };
  expect((await profile(job)).notices.at(-1)).toContain('"mask" now holds only ones');
  expect((await profile({ ...job, columns: 'ids' })).notices.join()).not.toContain('only ones');
});

test("clips' labels are said to need ids, and then which ids they got", async () => {
  const sources = folderOf({ 'yes/a.wav': wav(800), 'no/b.wav': wav(800) });
  const noticesWith = async (more: object) =>
    (await profile({ sources, transform: { audio: 'log-mel', ...more } })).notices;
  expect(await noticesWith({})).toEqual([expect.stringContaining('--transform label=vocab')]);
  expect(await noticesWith({ label: 'vocab' })).toEqual([
    expect.stringContaining('"label": the ids 0 to 1 are "no", "yes".'),
  ]);
});

test('the ignored label may be both real and padding without a notice', async () => {
  const rows = jsonl({ tags: [-100, 1, -1] }, { tags: [2] });
  expect((await converted(rows, { padValue: -100 })).notices).toEqual([]);
  expect((await converted(rows, { padValue: -1 })).notices).toHaveLength(1);
});

test('two transforms in one are refused with how to give them', async () => {
  await expect(
    profile({ sources: padded(), transform: { ids: 'log-mel,normalize' } }),
  ).rejects.toThrow('For several, give each by itself, in order.');
});
