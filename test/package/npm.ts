// What installing with npm needs, and what must hold of the package afterwards.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CACHE, output, packagingTools, ROOT } from '../environment.js';
import { newOutput } from '../support/calls.js';
import { SENTENCES } from './commands.js';
import { User } from './user.js';

export function npmUser(): User {
  const user = new User({
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    // No scheme that it can fetch, so the binding's installer fails at once instead of downloading.
    TFJS_NODE_BASE_URI: 'file:///',
    // Each install compiles the same sources, in another temporary folder.
    CXX: `${path.join(packagingTools(), 'ccache')} ${process.env.CXX ?? 'c++'}`,
    CCACHE_DIR: path.join(CACHE, 'ccache'),
    CCACHE_MAXSIZE: '200M',
    CCACHE_BASEDIR: tmpdir(),
  });
  user.command = [path.join(user.folder, 'node_modules/.bin/hemline')];
  return user;
}

/** Copies what a commit of the working tree would hold. */
export function copySources(folder: string): void {
  const files = output('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0')) {
    if (file && existsSync(path.join(ROOT, file)))
      cpSync(path.join(ROOT, file), path.join(folder, file));
  }
}

export function packageFile(user: User, file: string): string {
  return path.join(user.folder, 'node_modules/hemline', file);
}

export function testLibrary(user: User): void {
  test('the library imports and converts, and its types take only right settings', async () => {
    const program = `import { convert, type Converted } from 'hemline';
      const settings = ${JSON.stringify({ sources: SENTENCES, output: newOutput() })};
      const result: Converted = await convert({ ...settings, strategy: 'bucket' });
      // @ts-expect-error
      export const wrong = () => convert({ strategy: 'squeeze' });
      console.log(result.ledger.records.toFixed(1));`;
    writeFileSync(path.join(user.folder, 'use.mts'), program);
    const tsc = path.join(ROOT, 'node_modules/typescript/bin/tsc');
    await user.output([process.execPath, tsc, '--strict', '--module', 'nodenext', 'use.mts']);
    expect(await user.output([process.execPath, 'use.mjs'])).toBe('200.0\n');
  });

  test('it has the licence, and the notices of what is built into it', () => {
    const read = (file: string) => readFileSync(packageFile(user, file), 'utf8');
    expect(read('LICENSE')).toMatch(/Apache License\s+Version 2\.0/);
    const notices = read('dist/THIRD-PARTY-NOTICES.txt');
    const names = ['commander', 'zod', 'react', 'd3-scale', '@nozbe/simdjson', 'node-addon-api'];
    expect(names.filter((name) => !notices.includes(`\n${name} `))).toEqual([]);
    expect(notices).toMatch(/The Inter Project Authors[^=]*SIL OPEN FONT LICENSE/);
  });
}
