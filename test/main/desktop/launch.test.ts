import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { launchOf } from '../../../main/desktop/launch.js';
import { JOB_SWITCH } from '../../../main/jobs/jobs.js';
import { fileOf, folderOf } from '../../support/files.js';

const file = fileOf('my data.jsonl', '');

test.each([
  [[], []],
  [['--no-sandbox'], []],
  [['--'], []],
  [['--no-sandbox', file], [file]],
  [['app', file], [file]],
  [[pathToFileURL(file).href], [file]],
  [['*.jsonl'], [path.resolve('*.jsonl')]],
])('%j opens the window', async (args, paths) => {
  expect(await launchOf(args)).toEqual({ kind: 'window', paths });
});

test.each([
  [[], ['doctor']],
  [['--no-sandbox'], ['convert', file, '-o', 'out']],
  [['--'], ['head', '--', file]],
  [[], ['--version']],
  [[], ['app', '--help']],
  [[], ['convrt', file]],
])('%j before %j is a command', async (switches, args) => {
  expect(await launchOf([...switches, ...args])).toEqual({ kind: 'command', args });
});

test('a command goes before a file of the same name', async () => {
  const before = process.cwd();
  process.chdir(folderOf({ doctor: '' }));
  onTestFinished(() => process.chdir(before));
  expect((await launchOf(['doctor'])).kind).toBe('command');
  expect((await launchOf(['./doctor'])).kind).toBe('window');
});

test("the server's switch starts a job process", async () => {
  expect(await launchOf(['--no-sandbox', JOB_SWITCH])).toEqual({ kind: 'job' });
});
