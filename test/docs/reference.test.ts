import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { referenceText } from '../../main/cli/reference.js';
import { ROOT } from '../environment.js';
import { hemline } from '../support/calls.js';

test('docs/reference.md is up to date; run this file with --update to make it so', async () => {
  const filepath = path.join(ROOT, 'docs/reference.md');
  const page = await format(referenceText(), { ...(await resolveConfig(filepath)), filepath });
  await expect(page).toMatchFileSnapshot(filepath);
});

test("--help gives the schema's choices and defaults", () => {
  const help = hemline(['convert', '--help']).stdout.replace(/\s+/g, ' ');
  expect(help).toContain('where the padding goes (right, left; default right)');
  expect(help).toContain('a number of records (default 128MB)');
});
