import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { audit, convert, plan, run } from '../../../app/index.js';
import { converted, hemline, newOutput, rowsOf, shardBytes } from '../../support/calls.js';
import { jsonl, lacksShared, shared } from '../../support/files.js';

const REAL = [[5, 6, 7], [8], [9, 4, 3, 2, 6, 7], [3, 5]];

function padded<Item>(items: Item[], pad: Item, left = false, width = 6): Item[] {
  const padding = Array(width - items.length).fill(pad);
  return left ? [...padding, ...items] : [...items, ...padding];
}

async function rulesOf(rows: unknown[]) {
  const { columns } = await audit({ sources: jsonl(...rows) });
  return Object.fromEntries(columns.map(({ name, padding }) => [name, padding?.rule]));
}

test('the pad value and the side are found, and stripping gives the rows back', async () => {
  const rows = fc.array(fc.array(fc.integer({ min: 10, max: 99 }), { maxLength: 12 }), {
    maxLength: 20,
  });
  const kinds = fc.constantFrom<[unknown, (id: number) => unknown, string]>(
    [0, (id) => id, '0'],
    [50_256, (id) => id, '50256'],
    ['<pad>', (id) => `é${id}`, '<pad>'],
    ['', String, ''],
    [[-11.5, -11.5], (id) => [id / 4, 0], '-11.5'],
  );
  await fc.assert(
    fc.asyncProperty(rows, kinds, fc.boolean(), async (more, [pad, itemOf, value], left) => {
      const real = [[10, 11], [12, 13, 14], ...more].map((ids) => ({ x: ids.map(itemOf) }));
      const sources = jsonl(...real.map(({ x }) => ({ x: padded(x, pad, left, 14) })));
      const { columns, waste } = await audit({ sources });
      expect(columns[0].padding).toMatchObject({ value, side: left ? 'left' : 'right' });
      expect(1 - waste).toBeCloseTo(real.flatMap(({ x }) => x).length / (14 * real.length));
      expect(await rowsOf(sources, { unpad: true })).toEqual(real);
    }),
    { numRuns: 40 },
  );
});

test('whatever it strips from any columns is one value', async () => {
  const list = fc.tuple(
    fc.array(fc.constantFrom(0, 1, 2, 7, 8, 9, -100), { maxLength: 6 }),
    fc.constantFrom(0, 0, -100),
  );
  const tables = fc.array(fc.record({ a: list, b: list, mask: fc.nat(6) }), {
    minLength: 2,
    maxLength: 4,
  });
  let stripped = 0;
  await fc.assert(
    fc.asyncProperty(tables, fc.boolean(), fc.boolean(), async (table, left, masked) => {
      const rows = table.map(({ a, b, mask }) => ({
        a: padded(a[0], table[0].a[1]),
        b: padded(b[0], table[0].b[1], left),
        ...(masked && { mask: padded(Array(mask).fill(1), 0) }),
      }));
      const settings = { sources: jsonl(...rows), unpad: true };
      const { notices } = await plan(settings);
      expect(notices.join()).not.toContain('other values');
      stripped += Number(notices.join().includes('Stripped'));
    }),
    { numRuns: 300 },
  );
  expect(stripped).toBeGreaterThan(30);
});

test('a mask decides, so a real value that equals the pad stays, and so do ignored labels', async () => {
  const real = REAL.map((ids) => ({
    ids: [...ids.slice(1), 0],
    labels: ids.map(() => -100),
    attention_mask: ids.map(() => 1),
  }));
  const source = jsonl(
    ...real.map((row) => ({
      ids: padded(row.ids, 0),
      labels: padded(row.labels, -100),
      attention_mask: padded(row.attention_mask, 0),
    })),
  );
  const result = await converted(source, { unpad: true, strategy: 'pack' });
  expect(await rowsOf(result.output)).toEqual(expect.arrayContaining(real));
  expect(result.unpadded).toEqual(
    ['ids', 'labels', 'attention_mask'].map((column) => ({
      column,
      rule: 'mask:attention_mask',
      cells: 12,
      value: column === 'labels' ? '-100' : '0',
    })),
  );
  expect(result.plan.columns.map(({ padValue }) => padValue)).toEqual([0, -100, 0]);
  expect(shardBytes(await run(`${result.output}/pipeline.yaml`, { output: newOutput() }))).toEqual(
    shardBytes(result),
  );
  expect(
    await rowsOf(source, { unpadBy: { ids: 'mask:attention_mask' }, columns: ['ids'] }),
  ).toEqual(real.map(({ ids }) => ({ ids })));
});

test("a folder's own shards, read as plain records, are stripped by their length", async () => {
  const { output } = await converted(jsonl(...REAL.map((x) => ({ x: [0, ...x] }))), {
    padSide: 'left',
    buckets: 2,
  });
  const again = await converted(`${output}/*.tfrecord-*`, {
    unpad: true,
    format: 'tfrecord',
    strategy: 'ragged',
  });
  expect(again.unpadded).toMatchObject([{ rule: 'left-length:x_length' }]);
  expect((await rowsOf(again.output)).map(({ x }) => x)).toEqual(
    expect.arrayContaining(REAL.map((x) => [0, ...x])),
  );
});

test.each<[string, (ids: number[], at: number) => object, object]>([
  [
    'tags follow their words',
    (ids) => ({
      ids: padded(ids, 0),
      tags: padded(
        ids.map((id) => id % 3),
        0,
      ),
    }),
    { ids: 'value:0', tags: 'like:ids' },
  ],
  [
    'a source and a target each have their own',
    (ids, at) => ({ a: padded(ids, 0), b: padded(REAL[3 - at], 1, true) }),
    { a: 'value:0', b: 'left-value:1' },
  ],
  [
    'a mask needs no name',
    (ids) => ({
      a: padded(ids, 0),
      b: padded(
        ids.map(() => 1),
        0,
      ),
    }),
    { a: 'mask:b', b: 'mask:b' },
  ],
  [
    'positions are left',
    (ids) => ({ ids: padded(ids, 0), n_tokens: ids.length, at: [0, 1, 2, 3, 4, 5] }),
    { ids: 'length:n_tokens', at: undefined },
  ],
  [
    'a prompt of ignored labels is no padding',
    (ids) => ({
      ids: padded(ids, 0, true).map((id, at) => id || 20 + at),
      labels: padded(ids, -100, true),
      loss_mask: padded(
        ids.map(() => 1),
        0,
        true,
      ),
    }),
    {},
  ],
  [
    'nor is an ignored end',
    (ids) => ({ ids: padded(ids, 0).map((id, at) => id || 20 + at), labels: padded(ids, -100) }),
    {},
  ],
  [
    'nor what a loss mask hides',
    (ids) => ({ ids: [1, ...ids], loss_mask: [0, ...ids.map(() => 1)] }),
    {},
  ],
  [
    'nor what another mask calls real',
    (ids) => ({
      ids: [1, ...ids],
      my_mask: [0, ...ids.map(() => 1)],
      attention_mask: [1, ...ids.map(() => 1)],
    }),
    {},
  ],
  [
    'nulls may be padding',
    (ids) => ({ ids: padded(ids, 0), words: padded<number | null>(ids, null) }),
    { ids: 'value:0', words: 'like:ids' },
  ],
  [
    'labels show a closing token that is also the pad',
    (ids) => ({
      ids: padded([...ids.map((id) => id + 2), 2], 2, false, 9),
      labels: padded([...ids, 2], -100, false, 9),
    }),
    { ids: 'like:labels', labels: 'value:-100' },
  ],
  ['nor are sparse counts', (_, at) => ({ x: [0, 0, 0, 0, 0, 0].with(at, 2 + at) }), {}],
  ['nor is one-hot', (_, at) => ({ x: [0, 0, 0, 0, 0, 0].with(at, 1) }), {}],
  ['nor is a closing token', (_, at) => ({ x: [101, at + 3, at + 9, 102] }), {}],
  ['nor what a mask calls real', (ids) => ({ ids: padded(ids, 0), mask: Array(6).fill(1) }), {}],
])('%s', async (_, row, rules) => {
  expect(await rulesOf(REAL.map(row))).toEqual(rules);
});

test('a given rule says what else it stripped, and a row that it does not fit is a bad row', async () => {
  const rows = [
    { x: [1, 2, 0], n: 2 },
    { x: [1, 7, 0], n: 1 },
  ];
  const { notices } = await converted(jsonl(...rows), { unpadBy: { x: 'length:n' } });
  expect(notices).toContain(
    'Stripped 3 pad cells of "0" from "x", by length:n. 1 cell among them held other values.',
  );
  const job = {
    sources: jsonl(...rows, { x: [1], n: 2 }),
    unpadBy: { x: 'length:n' },
    output: newOutput(),
  };
  await expect(convert(job)).rejects.toThrow(/line 3: "n" does not mark/);
  await expect(convert({ ...job, unpadBy: { x: 'like:x' } })).rejects.toThrow(
    'has no rule of its own',
  );
  await expect(convert({ ...job, unpadBy: { x: 'value:pad' } })).rejects.toThrow(
    'is no value of "x"',
  );
});

test('a mask decides the stripping although it is left out', async () => {
  const sources = jsonl(
    ...REAL.map((ids) => ({
      ids: padded([...ids, 2], 2, false, 9),
      attention_mask: padded([...ids, 2].fill(1), 0, false, 9),
    })),
  );
  const result = await converted(sources, { unpad: true, columns: ['ids'] });
  expect(await rowsOf(result.output)).toEqual(REAL.map((ids) => ({ ids: [...ids, 2] })));
  expect((await audit({ sources, columns: ['ids'] })).columns).toMatchObject([
    { padding: { rule: 'mask:attention_mask' } },
  ]);
});

test("a rule that was found never strips real values from next month's rows", async () => {
  const row = (ids: number[], labels: number[]) => ({
    ids: padded(ids, 0),
    attention_mask: padded(
      ids.map(() => 1),
      0,
    ),
    labels: padded(labels, -100),
  });
  const { output } = await converted(jsonl(row([5, 6, 7], [8]), row([5, 6], [8, 9])), {
    unpad: true,
    strategy: 'ragged',
  });
  await expect(
    run(`${output}/pipeline.yaml`, { sources: jsonl(row([5], [7, 8, 9])), output: newOutput() }),
  ).rejects.toThrow('line 1: "labels" holds other values than "-100"');
});

test('padding is stripped before statistics are taken', async () => {
  const source = jsonl(
    ...REAL.map((x) => ({
      x: padded(
        x.map((id) => id + 0.5),
        0,
      ),
    })),
  );
  const values = (await rowsOf(source, { unpad: true, transform: { x: 'normalize' } })).flatMap(
    ({ x }) => x as number[],
  );
  expect(values).toHaveLength(12);
  expect(values.reduce((a, b) => a + b)).toBeCloseTo(0, 4);
});

test('the command shows the waste', () => {
  const { stdout } = hemline(['audit', jsonl(...REAL.map((x) => ({ x: padded(x, 0) })))]);
  expect(stdout).toMatch(/x +6 +0 +right +50\.00% .*Add --unpad/s);
});

test.skipIf(lacksShared).each([[undefined], [['input_ids', 'labels']], [['labels']]])(
  'the chat file has no padding, with the columns %j',
  async (columns) => {
    const sources = shared('real/chat_tokenized_largelist.parquet');
    expect((await audit({ sources, columns })).waste).toBe(0);
    const { ledger, unpadded } = await convert({
      sources,
      columns,
      unpad: true,
      output: newOutput(),
    });
    expect(unpadded).toBeUndefined();
    expect(ledger.columns.map(({ written }) => written)).toEqual(ledger.columns.map(() => 861_000));
  },
);
