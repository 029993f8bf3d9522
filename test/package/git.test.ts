// A git URL, which npm clones, builds and packs, installed with its scripts allowed.
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { folderOf } from '../support/files.js';
import { testCommands } from './commands.js';
import { copySources, npmUser, packageFile, testLibrary } from './npm.js';

const user = npmUser();

beforeAll(async () => {
  const repository = folderOf();
  copySources(repository);
  const settings = ['user.name=test', 'user.email=', 'commit.gpgSign=false', 'core.hooksPath='];
  const git = ['git', '-C', repository, ...settings.flatMap((setting) => ['-c', setting])];
  for (const args of [['init'], ['add', '.'], ['commit', '--message=Snapshot']])
    await user.output([...git, ...args]);
  const url = `git+${pathToFileURL(repository).href}`;
  const allowScripts = { [url]: true };
  writeFileSync(path.join(user.folder, 'package.json'), JSON.stringify({ allowScripts }));
  await user.output(['npm', 'install', '--allow-git=all', url]);
});

test('the install script has compiled the addon', () => {
  expect(existsSync(packageFile(user, 'native/build/Release/hemline.node'))).toBe(true);
});

testCommands(user);
testLibrary(user);
