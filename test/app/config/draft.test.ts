import { execFileSync } from 'node:child_process';
import { Command } from 'commander';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandText, commandWords } from '../../../app/config/command.js';
import { toDraft, toSettings } from '../../../app/config/draft.js';
import { decodeSettings, encodeSettings } from '../../../app/config/yaml.js';
import { LAYOUT, READING, WRITING } from '../../../main/cli/flags.js';

const name = fc.oneof(
  fc.constantFrom(
    'ids',
    'a,b',
    'x=y',
    '-n',
    '__proto__',
    '12',
    'back\\',
    'a\\,b',
    "it's $(x)",
    'none',
  ),
  fc.string({ minLength: 1, unit: 'grapheme' }),
);
const names = fc.uniqueArray(name, { minLength: 1, maxLength: 3 });
const byName = <Value>(value: fc.Arbitrary<Value>) =>
  fc.array(fc.tuple(name, value), { maxLength: 2 }).map((entries) => new Map(entries));
const length = fc.constantFrom('max', 12, 'p99.5', '20x20', 'maxx3');
const padValue = fc.constantFrom(-100, '<pad>', '', '=', 'a=b', '007', '1e3', '-0.0', 'nan');

const drafts = fc
  .record(
    {
      sources: fc.constant(['/data/a b.jsonl', '/data/*.csv']),
      output: fc.constant('/out'),
      format: fc.constantFrom('csv', 'jsonl'),
      delimiter: fc.constantFrom('\t', ';', '-'),
      header: fc.boolean(),
      quotes: fc.boolean(),
      columns: names,
      dtype: byName(fc.constantFrom('int32', 'string')),
      verbatim: names,
      shape: byName(fc.constantFrom('?x128', 4, '@other')),
      transform: byName(
        fc.constantFrom(
          'vocab',
          ['audio:8000,mono', 'log-mel:hop=2.5', 'normalize'],
          'tokenize:/a=b/t.json',
          { kind: 'vocab', values: ['1', 'null', ''] },
        ),
      ),
      badRows: fc.constant('skip'),
      nulls: fc.constantFrom('fill', 'drop'),
      strategy: fc.constant('bucket'),
      length: fc.oneof(length, byName(length), fc.tuple(length, byName(length))),
      overflow: fc.constantFrom('error', 'drop'),
      group: fc.array(fc.uniqueArray(name, { minLength: 2, maxLength: 3 }), { maxLength: 2 }),
      padSide: fc.constant('left'),
      padValue: fc.oneof(padValue, byName(padValue), fc.tuple(padValue, byName(padValue))),
      widths: fc.constant([8, 64]),
      multipleOf: fc.constant(8),
      bucketBy: name,
      split: fc.constantFrom(
        { train: 0.9, dev: 0.1 },
        { train: 0.5, b: 0.5, test: ['/t/1', '/t/2'] },
        { test: '/a,b=c' },
      ),
      splitByName: fc.boolean(),
      seed: fc.nat(),
      name: fc.constant('corpus'),
      shardSize: fc.constantFrom(100, '1.5MB', '2GiB'),
      compression: fc.constant('gzip'),
      engine: fc.constant('tensorflow'),
      device: fc.constantFrom('cpu', 'gpu:1'),
      threads: fc.constant(3),
      overwrite: fc.boolean(),
    },
    { requiredKeys: ['sources'] },
  )
  .map((settings) => toDraft(settings));

test('the YAML restores any settings', () => {
  fc.assert(
    fc.property(drafts, (draft) => {
      expect(toDraft(decodeSettings(encodeSettings(toSettings(draft)), 'p.yaml'))).toEqual(draft);
    }),
    { numRuns: 300 },
  );
});

test('the command gives the same settings, wherever there is one', () => {
  let commands = 0;
  fc.assert(
    fc.property(drafts, (draft) => {
      const words = commandWords(draft);
      fc.pre(words !== undefined);
      commands++;
      const command = new Command().argument('[source...]').exitOverride();
      for (const option of [...READING, ...LAYOUT, ...WRITING]) command.addOption(option());
      command.parse(words.slice(1), { from: 'user' });
      expect(toDraft({ ...command.opts(), sources: command.args })).toEqual(draft);
    }),
    { numRuns: 300 },
  );
  expect(commands).toBe(300);
});

test('the command is short, and quoted for a shell', () => {
  const draft = toDraft({ sources: '/a b.csv', output: '/out', length: { "it's": 5 }, buckets: 4 });
  expect(commandText(draft)).toBe(
    String.raw`hemline convert '/a b.csv' -o /out --strategy bucket --length 'it'\''s=5' --buckets 4`,
  );
  expect(commandText({ ...draft, strategy: 'ragged' })).not.toContain('--buckets');
});

test.skipIf(process.platform === 'win32')('a real shell gives the command its words back', () => {
  const odd = 'a "b" \'c\' \\ $(false) `false` *;\n<é> !';
  const draft = toDraft({
    sources: `/${odd}`,
    columns: [odd],
    padValue: { [odd]: odd },
    label: odd,
  });
  const printed = execFileSync(
    'sh',
    ['-c', `hemline() { printf '%s\\0' "$@"; }; ${commandText(draft)}`],
    { encoding: 'utf8' },
  );
  expect(printed.split('\0').slice(0, -1)).toEqual(commandWords(draft));
});

test('keys that have no flag make it a run of the pipeline', () => {
  expect(commandText(toDraft({ sources: '/a', axes: { x: ['ragged'] } }))).toBe(
    'hemline run pipeline.yaml',
  );
});
