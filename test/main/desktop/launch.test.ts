import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { launchOf } from '../../../main/desktop/launch.js';
import { JOB_SWITCH } from '../../../main/jobs/jobs.js';
import { output, ROOT } from '../../environment.js';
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

test("macOS's launcher starts the binary beside it, through any links, and keeps its arguments", () => {
  const top = folderOf();
  const contents = path.join(top, 'My Apps/Hemline.app/Contents');
  cpSync(path.join(ROOT, 'main/package/bin'), path.join(contents, 'Resources/bin'), {
    recursive: true,
  });
  const binary = path.join(contents, 'MacOS/Hemline');
  mkdirSync(path.dirname(binary));
  writeFileSync(binary, '#!/bin/sh\nprintf "%s|" "$0" "$@"', { mode: 0o755 });
  symlinkSync('My Apps/Hemline.app/Contents/Resources/bin/hemline', path.join(top, 'relative'));
  symlinkSync(path.join(top, 'relative'), path.join(top, 'hemline'));
  expect(output(path.join(top, 'hemline'), ['head', 'a b'])).toBe(`${binary}|--|head|a b|`);
});
