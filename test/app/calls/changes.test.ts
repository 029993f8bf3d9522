// What flags and other sources do to a saved pipeline, and to what it has pinned.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { run, type Converted, type Settings } from '../../../app/index.js';
import { converted, newOutput, paddedRows, rowsOf, submit } from '../../support/calls.js';
import { fileOf, jsonl } from '../../support/files.js';
import { bySplit } from '../../support/steps.js';

const pipelineOf = ({ output }: Converted) => path.join(output, 'pipeline.yaml');

async function rerun(first: Converted, changes: Settings) {
  const result = await run(pipelineOf(first), {
    output: newOutput(),
    engine: 'native',
    ...changes,
  });
  await submit(result.output);
  return result;
}

const numbered = (from: number, count: number) =>
  jsonl(
    ...Array.from({ length: count }, (_, at) => ({
      id: from + at,
      x: from + at,
      w: [`w${from + at}`],
    })),
  );
const SHARES = { train: 0.7, validation: 0.3 };

test("under keep-together, a key's split follows from the key and the seed alone", async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.integer({ min: 1, max: 500 }), async (seed, added) => {
      const january = numbered(0, 1000);
      const first = await converted(january, { split: SHARES, keepTogether: 'id', seed });
      const both = await rerun(first, { sources: [numbered(1000, added), january] });
      const [before, after] = [await bySplit(first, 'id'), await bySplit(both, 'id')];
      expect(after.validation.filter((id: number) => id < 1000)).toEqual(before.validation);
      expect(Math.abs(before.validation.length - 300)).toBeLessThan(75);
      expect(both.notices.join()).not.toContain('drawn anew');
    }),
    { numRuns: 5 },
  );
});

test('any other draw keeps its exact sizes, and says that other sources move rows', async () => {
  const january = numbered(0, 100);
  const first = await converted(january, { split: SHARES });
  const both = await rerun(first, { sources: [january, numbered(100, 100)] });
  expect(both.plan.splits.map(({ rows }) => rows)).toEqual([140, 60]);
  expect(both.notices.join()).toContain('shares are drawn anew from these sources');
});

const LEARNERS = [
  { transform: { x: 'normalize', w: 'vocab' } },
  { steps: ['normalize: x', 'vocab: w'] },
];
const learnedBy = ({ steps, transforms }: Converted) => steps ?? transforms;

test.each(LEARNERS)('another draw learns again: %j', async (learners) => {
  const source = numbered(0, 20);
  const first = await converted(source, { ...learners, split: SHARES });
  for (const change of [
    { seed: 1 },
    { split: { train: 0.5, test: 0.5 } },
    { keepTogether: 'id' },
  ]) {
    const again = await rerun(first, change);
    const fresh = await converted(source, { ...learners, split: SHARES, ...change });
    expect(learnedBy(again)).toEqual(learnedBy(fresh));
    expect(learnedBy(again)).not.toEqual(learnedBy(first));
    expect(again.notices.join()).toContain('so it learns again');
  }
  writeFileSync(
    pipelineOf(first),
    readFileSync(pipelineOf(first), 'utf8').replace('seed: 0', 'seed: 1'),
  );
  expect(learnedBy(await rerun(first, {}))).not.toEqual(learnedBy(first));
});

test.each(LEARNERS)('a file that is now held out is not learned from: %j', async (learners) => {
  const [a, b] = [numbered(0, 5), numbered(5, 5)];
  const again = await rerun(await converted([a, b], learners), { split: { test: b } });
  expect(learnedBy(again)).toEqual(learnedBy(await converted(a, learners)));
});

test.each(LEARNERS)('other sources get what was learned, under any draw: %j', async (learners) => {
  const first = await converted(numbered(0, 20), learners);
  const later = await rerun(first, { sources: numbered(20, 20), split: SHARES });
  expect(learnedBy(later)).toEqual(learnedBy(first));
  expect(learnedBy(await rerun(later, { seed: 5 }))).toEqual(learnedBy(first));
});

test('what was given is never learned again', async () => {
  const transform = {
    x: { kind: 'normalize', mean: [5], deviation: [2] },
    w: `vocab:${fileOf('vocab.txt', '<unk>\nw3\n')}`,
  } as const;
  const first = await converted(numbered(0, 20), { transform, split: SHARES });
  expect(learnedBy(await rerun(first, { seed: 1 }))).toEqual(learnedBy(first));
});

test('a new transform frees its column from the pinned dtype, and a dropped one is named', async () => {
  const source = jsonl({ x: [1, 3], y: 'b' }, { x: [2], y: 'a' });
  const first = await converted(source, { transform: { y: 'vocab' }, length: 4 });
  const again = await rerun(first, { transform: { x: 'normalize' } });
  expect(again.schema.map(({ dtype }) => dtype)).toEqual(['float32', 'string']);
  expect(again.plan.widths).toEqual([4]);
  expect(again.notices.join()).toContain('what that gave for "y" is dropped');
});

test('a flag for one column says what it drops for the others', async () => {
  const first = await converted(jsonl({ x: [1], y: [1, 2] }, { x: [1, 2], y: [1] }), {
    padValue: 9,
  });
  const { notices } = await rerun(first, { padValue: { x: 5 } });
  expect(notices).toEqual([expect.stringMatching(/^--pad-value replaces all.*for "y" is dropped/)]);
  expect((await rerun(first, { padValue: 5 })).notices).toEqual([]);
});

test.each([
  (name: string) => ({ length: { [name]: 1 } }),
  (name: string) => ({ transform: { [name]: 'vocab' } }),
  (name: string) => ({ padValue: { [name]: 1 } }),
  (name: string) => ({ dtype: { [name]: 'int32' as const } }),
  (name: string) => ({ shape: { [name]: '?x1' } }),
])(
  'a setting may name a column that is left out, but not one that is nowhere: %#',
  async (naming) => {
    const source = jsonl({ x: [1], y: [2], z: [3] });
    await converted(source, { columns: ['x', 'y'], ...naming('z') });
    await expect(converted(source, { columns: ['x', 'y'], ...naming('xx') })).rejects.toThrow(
      /no column "xx"/,
    );
  },
);

test('joined outputs keep the pad value and the vocabulary that they agree on', async () => {
  const rows = [{ w: ['a', 'b'] }, { w: ['b'] }];
  const first = await converted(jsonl(...rows), { transform: { w: 'vocab' }, padValue: 50256 });
  const second = await rerun(first, { sources: jsonl({ w: ['a'] }) });
  const joined = await converted([first.output, second.output]);
  expect((await rowsOf(joined.output, { padded: true })).at(-1)).toEqual({ w: [3, 50256] });
  expect(joined.inherited).toEqual(first.transforms);
  expect((await converted([joined.output, first.output])).inherited).toEqual(first.transforms);

  const other = await converted(jsonl({ w: ['c'] }), { steps: ['vocab: w'] });
  await expect(converted([joined.output, other.output])).rejects.toThrow(
    'made "w" differently, by vocab',
  );
});

test('joined outputs with different pad values need one to be chosen', async () => {
  const source = jsonl({ x: [1, 2] }, { x: [3] });
  const folders = [
    (await converted(source)).output,
    (await converted(source, { padValue: 9 })).output,
  ];
  await expect(converted(folders)).rejects.toThrow(/pads "x" with 0, and .* with 9\./);
  expect((await paddedRows(folders, { padValue: 5 })).at(-1)).toEqual({ x: [3, 5] });
});
