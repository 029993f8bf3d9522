// Each fault is planted in the writer, leaves a folder that looks sound, and must fail the proof.
import { cpSync, writeFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import * as outcomes from '../../../app/plan/row-outcomes.js';
import { convert, verify, type Settings } from '../../../app/index.js';
import { Router } from '../../../app/plan/route.js';
import { native, type FeatureColumn } from '../../../app/system/native.js';
import { converted, newOutput } from '../../support/calls.js';
import { fileOf, jsonl } from '../../support/files.js';

afterEach(() => vi.restoreAllMocks());

const ROWS = [5, 2, 3, 1, 3].map((length, id) => ({
  id,
  x: Array.from({ length }, (_, at) => id * 10 + at + 1),
  w: Array.from({ length }, (_, at) => 'abcde'.slice(at)),
}));
const CUT = { length: 4, overflow: 'keep-start' } as const;

/** Changes the features of `key` on their way to the encoder. */
function inEncoder(key: string, change: (feature: FeatureColumn) => Partial<FeatureColumn>) {
  const encode = native().encodeExamples.bind(native());
  vi.spyOn(native(), 'encodeExamples').mockImplementation((features, records, buffer) =>
    encode(
      features.map((feature) =>
        feature.key === key ? { ...feature, ...change(feature) } : feature,
      ),
      records,
      buffer,
    ),
  );
}

const flipped = ({ values }: FeatureColumn, byte: number) => ({
  values: {
    ...values,
    data: Uint8Array.from(values.data, (own, at) => (at === byte ? own ^ 1 : own)),
  },
});

const FAULTS: [string, Settings, () => void, RegExp][] = [
  [
    'one bit of one value',
    CUT,
    () => inEncoder('x', (own) => flipped(own, 4)),
    /No record holds .*line 1\. The nearest is .*record 1, but in "x" value 2 differs/,
  ],
  [
    'one letter of a string',
    { strategy: 'ragged' },
    () => inEncoder('w', (own) => flipped(own, 6)),
    /line 1.*in "w" value 2 differs/,
  ],
  [
    'another pad value',
    CUT,
    () =>
      inEncoder('x', ({ fill }) => ({
        fill: { ...fill, data: fill.data.map((_, at) => Number(at === 0)) },
      })),
    /record 2: "x" has a pad cell that is not its pad value/,
  ],
  [
    'a cut at the wrong end',
    { ...CUT, store: 'compact' },
    () =>
      vi
        .spyOn(Router.prototype, 'keptStart')
        .mockImplementation((_, __, dimension, length) =>
          dimension === null ? 0 : Math.max(0, length - 4),
        ),
    /line 1.*in "x" value 1 differs/,
  ],
  [
    'a cut that takes one too many, in the plan too',
    { ...CUT, shuffle: true },
    () =>
      vi
        .spyOn(Router.prototype, 'keptCount')
        .mockImplementation((_, __, ___, length) => (length > 4 ? 3 : length)),
    /line 1.*in "x" its lengths are 3, 3, not 4, 4/,
  ],
  [
    'a cut that the ledger does not count',
    CUT,
    () => {
      const { rowOutcomes } = outcomes;
      vi.spyOn(outcomes, 'rowOutcomes').mockImplementation((batch, routes) =>
        rowOutcomes(batch, routes, []),
      );
    },
    /ledger has 0 rows as cut, but the sources give 1/,
  ],
  [
    'labels that slip by a row',
    { buckets: 1 },
    () =>
      inEncoder('id', ({ runs }) => ({
        runs: runs.map((own, at) => (at % 2 ? own : (own + 1) % 5)),
      })),
    /lacks 5 sequences and has 5/,
  ],
  [
    'a wrong position in a pack',
    { strategy: 'pack' },
    () => inEncoder('x_positions', (own) => flipped(own, 4)),
    /segment ids or positions do not match/,
  ],
  [
    'segments in another order in one column',
    { strategy: 'pack', length: 14, store: 'compact' },
    () =>
      inEncoder('id', ({ runs }) =>
        runs.length > 10 ? { runs: runs.with(0, runs[2]).with(2, runs[0]) } : {},
      ),
    /segment 1, but in "id" value 1 differs/,
  ],
];

test.each(FAULTS)('%s', async (_, settings, plant, message) => {
  const sources = jsonl(...ROWS);
  expect(
    await verify((await converted(sources, settings)).output, { againstSource: true }),
  ).toMatchObject({ compared: 5 });
  plant();
  const { output } = await convert({ sources, output: newOutput(), engine: 'native', ...settings });
  vi.restoreAllMocks();
  await verify(output);
  await expect(verify(output, { againstSource: true })).rejects.toThrow(message);
});

test('a source that has changed, or moved', async () => {
  const text = ROWS.map((row) => `${JSON.stringify(row)}\n`);
  const [source, moved] = [fileOf('a.jsonl', text.join('')), fileOf('b.jsonl', '')];
  const { output } = await converted(source);
  cpSync(source, moved);
  writeFileSync(source, text.toReversed().join(''));
  await expect(verify(output, { againstSource: true })).rejects.toThrow(
    'not in the order of the sources',
  );
  writeFileSync(source, text.slice(1).join(''));
  await expect(verify(output, { againstSource: true })).rejects.toThrow(
    /record 1 matches no row.*they have changed/,
  );
  writeFileSync(source, [...text, text[0]].join(''));
  await expect(verify(output, { againstSource: true })).rejects.toThrow(
    'lacks 1 sequence and has 0',
  );
  expect(await verify(output, { againstSource: [moved] })).toMatchObject({ compared: 5 });
});
