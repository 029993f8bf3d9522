// The library words its messages for the command line. In the window they must name controls.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseSync, Visitor } from 'vite';
import { expect, test } from 'vitest';
import { flagName, keysWhere } from '../../app/config/settings/table.js';
import { messageParts, plainMessage } from '../../renderer/controls/control-names.js';
import { ROOT } from '../environment.js';

test.each([
  ['If it is data, pass --header no.', 'If it is data, choose First row: Is data.'],
  ['Pass --overwrite, or use -o.', 'Choose Replace an earlier output, or use Output folder.'],
  ['Raise --length or lower it.', 'Raise Length or lower it.'],
  ['--format json-tuples makes columns.', 'Format: json-tuples makes columns.'],
  ['--format names another.', 'Format names another.'],
  [String.raw`Add --dtype 'it'\''s=float64'.`, "Add Dtype of it's: float64."],
  ['Add --transform label=vocab.', 'Add Transform of label: vocab.'],
  ['"a --length \\" --nulls" has a null.', '"a --length \\" --nulls" has a null.'],
  [
    'Run `hemline plan --length 3`, or pass --json.',
    'Run hemline plan --length 3, or pass --json.',
  ],
  [
    'Choose --overflow keep-start, drop or split.',
    'Choose Longer rows: Cut, keeping the start or Drop the row or Split into several records.',
  ],
  ['Choose --strategy bucket or pack, or stop.', 'Choose Strategy: Bucket or Pack, or stop.'],
  ['Place each with --split NAME=PATH.', 'Place each with Splits.'],
  ["Add --step 'image: x'.", 'Add Steps: image: x.'],
  ['multiple-of: expected 1 or more.', 'Multiple of: expected 1 or more.'],
  ['Correct the file, or leave out --format.', 'Correct the file, or reset Format.'],
])('the window words %j with its controls', (message, shown) => {
  expect(plainMessage(message)).toBe(shown);
});

/** The flags that a file may name although they have no control, and why. */
const EXCUSED: Record<string, [flags: RegExp, reason: string]> = {
  'app/calls/decode-rows.ts': [/decode/, 'only `hemline head` calls it'],
  'app/calls/plan.ts': [/histogram/, 'only `hemline plan` calls it'],
  'app/calls/run-part.ts': [/part/, 'only `hemline run` calls it'],
  'app/columns/part.ts': [/part/, 'only a part gives that message'],
  'app/engines/link.ts': [/./, 'they are of npm, which it runs'],
  'app/export/spark-widths.ts': [/count-lengths/, 'it is a flag of the exported program'],
};

/** The sentences in a source file's strings, with X for each value that is put in. */
function sentencesOf(file: string): string[] {
  const strings: string[] = [];
  new Visitor({
    Literal({ value }) {
      if (typeof value === 'string') strings.push(value);
    },
    TemplateLiteral: ({ quasis }) =>
      void strings.push(quasis.map(({ value }) => value.cooked).join(' X ')),
  }).visit(parseSync(file, readFileSync(path.join(ROOT, file), 'utf8')).program);
  // A style sheet has words and dashes too.
  return strings.filter((text) => /[a-z]+ [a-z]+/.test(text) && !text.includes('var(--'));
}

/** The keys that cannot be taken for plain words, and that the window knows by another name. */
const KEYS = keysWhere(({ control }) => control)
  .map(flagName)
  .filter((key) => key.includes('-'));
const FLAG_OR_KEY = new RegExp(`(?<![\\w-])(--[a-z-]+|(?<=^| )(${KEYS.join('|')})(?![\\w-]))`, 'g');

/** What the window would show of a message as a flag or a key, outside a whole command. */
function strayFlags(message: string): string[] {
  return messageParts(message)
    .filter(({ kind, text }) => kind === 'text' || (kind === 'code' && text.startsWith('-')))
    .flatMap(({ text }) => text.match(FLAG_OR_KEY) ?? []);
}

test('no message that can reach the window names a flag without a control', () => {
  expect(
    strayFlags('Pass --json or --nulls fill, raise multiple-of, or run `hemline plan --json`.'),
  ).toEqual(['--json', 'multiple-of']);
  const files = ['app', 'main/host', 'main/jobs', 'renderer']
    .flatMap((folder) =>
      readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map(
        (name) => `${folder}/${name}`,
      ),
    )
    // The settings' own strings are the help of their flags.
    .filter((file) => /\.tsx?$/.test(file) && !file.startsWith('app/config/settings/'));
  const sentences = files.flatMap((file) => sentencesOf(file).map((text) => ({ file, text })));
  expect(sentences.filter(({ text }) => text.includes(' --')).length).toBeGreaterThan(100);
  const faults = sentences.flatMap(({ file, text }) =>
    strayFlags(text)
      .filter((flag) => !EXCUSED[file]?.[0].test(flag))
      .map((flag) => `${file}: ${flag}`),
  );
  expect(faults).toEqual([]);
});
