import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plan, run, type Converted } from '../../../app/index.js';
import { Sorter } from '../../../app/spill/shuffle-sorter.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../support/calls.js';
import { jsonl } from '../../support/files.js';

const range = (count: number) => Array.from({ length: count }, (_, at) => at);

async function bySplit({ output, plan: { splits } }: Converted) {
  const rows = await rowsOf(output);
  return Object.fromEntries(
    splits.map(({ name, records }) => [
      name,
      rows.splice(
        0,
        records.reduce((a, b) => a + b),
      ),
    ]),
  );
}

test('the sorter gives the same order from memory and from disk', async () => {
  const record = fc.record({
    key: fc.oneof(fc.nat(3), fc.integer({ min: 0, max: 2 ** 32 - 1 })),
    stream: fc.nat(2),
    text: fc.string(),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(record, { maxLength: 30 }), { maxLength: 12 }),
      fc.constantFrom(1, 900, 1e6),
      async (parts, runBytes) => {
        const sorter = new Sorter(runBytes);
        for (const part of parts) {
          const offsets = new Int32Array(part.length + 1);
          part.forEach(({ text }, at) => (offsets[at + 1] = offsets[at] + text.length));
          await sorter.add({
            bytes: Buffer.from(part.map(({ text }) => text).join('')),
            offsets,
            keys: Uint32Array.from(part, ({ key }) => key),
            streams: Int32Array.from(part, ({ stream }) => stream),
          });
        }
        const blocks = [];
        for await (const block of sorter.sorted()) blocks.push(block);
        const sorted = blocks.flatMap(({ bytes, offsets, keys, streams }) =>
          Array.from(keys, (key, at) => ({
            key,
            stream: streams[at],
            text: bytes.toString('latin1', offsets[at], offsets[at + 1]),
          })),
        );
        await sorter.close();
        expect(sorted.toSorted((a, b) => a.stream - b.stream)).toEqual(
          parts.flat().toSorted((a, b) => a.stream - b.stream || a.key - b.key),
        );
      },
    ),
    { numRuns: 40 },
  );
});

test('a shuffle is a permutation that follows from the seed alone, and mixes the whole file', async () => {
  const source = jsonl(...range(2000).map((id) => ({ id, x: range(1 + (id % 3)) })));
  const [first, other] = [
    await converted(source, { shuffle: true, shardSize: 500 }),
    await converted(source, { shuffle: true, seed: 1 }),
  ];
  const ids = (await rowsOf(first.output)).map(({ id }) => id as number);
  expect(ids.toSorted((a, b) => a - b)).toEqual(range(2000));
  expect(ids).not.toEqual((await rowsOf(other.output)).map(({ id }) => id));
  expect(ids.slice(0, 500).filter((id) => id >= 1000).length).toBeCloseTo(250, -2);
  expect(ids.filter((id, at) => id > ids[at - 1]).length).toBeCloseTo(1000, -2);
  expect(
    shardBytes(await run(`${first.output}/pipeline.yaml`, { output: newOutput(), threads: 3 })),
  ).toEqual(shardBytes(first));
});

test('each stratum is divided by the shares, to within a row', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(6), { minLength: 20, maxLength: 200 }),
      fc.nat(),
      async (labels, seed) => {
        const source = jsonl(...labels.map((y) => ({ y: y === 6 ? null : `c${y}` })));
        const { test: held } = await bySplit(
          await converted(source, {
            split: { train: 0.8, test: 0.2 },
            stratify: 'y',
            nulls: 'fill',
            seed,
          }),
        );
        expect(Math.abs(held.length - labels.length * 0.2)).toBeLessThanOrEqual(1.5);
        const share = Math.round(labels.length * 0.2) / labels.length;
        for (const y of range(6))
          expect(
            Math.abs(
              held.filter((row) => row.y === `c${y}`).length -
                labels.filter((own) => own === y).length * share,
            ),
          ).toBeLessThanOrEqual(1);
      },
    ),
    { numRuns: 6 },
  );
});

test('rows with one key stay in one split, though the key is not written', async () => {
  const rows = range(300).map((id) => ({
    id,
    user: `u${(id * id) % 53}`,
    y: ((id * id) % 53) % 2,
  }));
  const result = await converted(jsonl(...rows), {
    split: { train: 0.7, test: 0.3 },
    keepTogether: 'user',
    stratify: 'y',
    columns: ['id'],
  });
  const { train, test: held } = await bySplit(result);
  const users = new Set(train.map(({ id }) => rows[id as number].user));
  expect(held.filter(({ id }) => users.has(rows[id as number].user))).toEqual([]);
  expect(Math.abs(held.length - 90)).toBeLessThan(12);
  expect(new Set(held.map(({ id }) => rows[id as number].y)).size).toBe(2);
  expect(result.schema.map(({ name }) => name)).toEqual(['id']);
  expect(shardBytes(await run(`${result.output}/pipeline.yaml`, { output: newOutput() }))).toEqual(
    shardBytes(result),
  );
});

test('a share that large groups of rows leave far off is pointed out', async () => {
  const sources = jsonl(...range(100).map(() => ({ user: 7 })));
  const settings = { sources, keepTogether: 'user', split: { train: 0.9, test: 0.1 } };
  await expect(plan({ ...settings, split: { train: 1e-6, test: 1 - 1e-6 } })).rejects.toThrow(
    'No value of "user" fell to train',
  );
  const { notices } = await plan(settings);
  expect(notices).toContain('The split test has no records.');
  expect(notices).toContain('With rows kept together by "user", test has 0 rows, not 10.');
});

test('statistics come from the rows that the stratified draw trains on', async () => {
  const source = jsonl(...range(40).map((id) => ({ v: id * id + 0.5, y: `c${id % 4}` })));
  const result = await converted(source, {
    split: { train: 0.5, test: 0.5 },
    stratify: 'y',
    transform: { y: 'vocab', v: 'normalize' },
    engine: 'auto',
  });
  const { train } = await bySplit(result);
  expect(train.reduce((sum, { v }) => sum + Number(v), 0)).toBeCloseTo(0, 4);
  expect(range(4).map((y) => train.filter((row) => row.y === y).length)).toEqual([5, 5, 5, 5]);
});

test.each([
  [{ stratify: 'y' }, 'act on the shares of a split'],
  [{ stratify: 'x', split: { train: 0.5, test: 0.5 } }, '"x" holds lists'],
  [
    { keepTogether: 'z', split: { train: 0.5, test: 0.5 } },
    'keep-together: there is no column "z"',
  ],
  [{ length: 2, overlap: 2 }, 'leaves nothing new in a piece of length 2'],
])('%j is refused', async (settings, message) => {
  await expect(
    plan({ sources: jsonl({ x: [1, 2, 3], y: 1 }, { x: [1], y: 2 }), ...settings }),
  ).rejects.toThrow(message);
});

test('pieces overlap, and the ledger counts what they repeat', async () => {
  const { output, ledger } = await converted(
    jsonl({ x: [1, 2, 3, 4, 5, 6, 7], y: 1 }, { x: [1, 2, 3, 4], y: 2 }),
    { length: 4, overlap: 2 },
  );
  expect((await rowsOf(output)).map(({ x }) => x)).toEqual([
    [1, 2, 3, 4],
    [3, 4, 5, 6],
    [5, 6, 7],
    [1, 2, 3, 4],
  ]);
  expect(ledger.columns).toMatchObject([
    { read: 11, repeated: 4, written: 15, cut: 0 },
    { read: 2, repeated: 2 },
  ]);
});

test('a compact folder is smaller, and reads as the padded one', async () => {
  const source = jsonl(...range(50).map((id) => ({ x: range(id === 0 ? 200 : id % 5) })));
  const [padded, compact] = [
    await converted(source, { padValue: -100 }),
    await converted(source, { padValue: -100, store: 'compact' }),
  ];
  expect(await rowsOf(compact.output, { padded: true })).toEqual(
    await rowsOf(padded.output, { padded: true }),
  );
  expect(compact.shards[0].bytes * 20).toBeLessThan(padded.shards[0].bytes);
});
