import { describe, expect, test } from 'vitest';
import { plan, UsageError } from '../../../app/index.js';
import { converted, paddedRows, rowsOf } from '../../support/calls.js';
import { jsonl } from '../../support/files.js';

const lists = (...rows: unknown[]) => jsonl(...rows.map((x) => ({ x })));
const ofLengths = (...lengths: number[]) =>
  lists(...lengths.map((length) => Array(length).fill(1)));
const xs = (rows: Record<string, unknown>[]) => rows.map(({ x }) => x);

describe('overflow', () => {
  const source = () => jsonl({ x: [4, 5], y: 'a' }, { x: [1, 2, 3, 4, 5], y: 'b' });

  test('is an error until a choice is made', async () => {
    await expect(plan({ sources: source(), length: 3 })).rejects.toThrow(
      /line 2: "x" has 5 values, over the length 3. Raise --length, or choose --overflow/,
    );
  });

  test.each([
    [
      'keep-start',
      [
        [4, 5, 0],
        [1, 2, 3],
      ],
      { kept: 2, cut: 1 },
      { written: 5, cut: 2, padding: 1 },
      { written: 2 },
    ],
    [
      'keep-end',
      [
        [4, 5, 0],
        [3, 4, 5],
      ],
      { kept: 2, cut: 1 },
      { written: 5, cut: 2 },
      { written: 2 },
    ],
    [
      'drop',
      [[4, 5, 0]],
      { kept: 1, dropped: 1 },
      { written: 2, dropped: 5 },
      { written: 1, dropped: 1 },
    ],
    [
      'split',
      [
        [4, 5, 0],
        [1, 2, 3],
        [4, 5, 0],
      ],
      { kept: 2, divided: 1, cut: 0 },
      { written: 7, cut: 0 },
      { written: 3, repeated: 1 },
    ],
  ] as const)('%s', async (overflow, expected, rows, x, y) => {
    const { output, ledger } = await converted(source(), { length: 3, overflow });
    expect(xs(await rowsOf(output, { padded: true }))).toEqual(expected);
    expect(ledger).toMatchObject({
      rows,
      columns: [
        { read: 7, ...x },
        { read: 2, ...y },
      ],
    });
  });

  test('a row that loses only empty lists still counts as cut', async () => {
    const { ledger } = await plan({
      sources: lists([[1], [], []], [[2]]),
      length: 1,
      overflow: 'keep-start',
    });
    expect([ledger.rows.cut, ledger.columns[0].cut]).toEqual([1, 0]);
  });

  test('a percentile implies keep-start', async () => {
    expect(await plan({ sources: ofLengths(1, 2, 3, 9), length: 'p75' })).toMatchObject({
      overflow: 'keep-start',
      widths: [3],
    });
  });

  test('split refuses a row that is too long in two ways', async () => {
    const sources = jsonl({ a: [1, 2, 3], b: [1, 2, 3, 4] }, { a: [1], b: [1, 2] });
    await expect(plan({ sources, length: 2, overflow: 'split' })).rejects.toThrow('one axis only');
  });

  test('dropping every row is an error', async () => {
    await expect(plan({ sources: ofLengths(3, 4), length: 2, overflow: 'drop' })).rejects.toThrow(
      'All 2 rows would be dropped',
    );
  });
});

describe('nulls', () => {
  const source = () => lists([8, 9], [], null, [8, null, 9]);

  test('are an error until a choice is made', async () => {
    await expect(plan({ sources: source() })).rejects.toThrow(
      /line 3: "x" has a null or missing list.*--nulls fill/,
    );
  });

  test('fill', async () => {
    const { output, ledger } = await converted(source(), { nulls: 'fill', padValue: -1 });
    expect(xs(await rowsOf(output, { padded: true }))).toEqual([
      [8, 9, -1],
      [-1, -1, -1],
      [-1, -1, -1],
      [8, -1, 9],
    ]);
    expect(xs(await rowsOf(output))).toEqual([[8, 9], [], [], [8, null, 9]]);
    expect(ledger.columns[0]).toMatchObject({ read: 4, filled: 1, written: 5, emptied: 1 });
  });

  test('drop, after which the dropped rows set no width', async () => {
    expect(xs(await paddedRows(source(), { nulls: 'drop' }))).toEqual([
      [8, 9],
      [0, 0],
    ]);
  });
});

describe('lengths and groups', () => {
  test('a named length cuts the whole group, and no other column', async () => {
    const source = jsonl(
      { t: ['a', 'b', 'c'], g: [1, 2, 3], o: [1] },
      { t: ['d'], g: [4], o: [1, 2, 3] },
    );
    expect(
      await paddedRows(source, { length: { t: 2 }, overflow: 'keep-end', padSide: 'left' }),
    ).toEqual([
      { t: ['b', 'c'], g: [2, 3], o: [0, 0, 1] },
      { t: ['', 'd'], g: [0, 4], o: [1, 2, 3] },
    ]);
    await expect(plan({ sources: source, length: { t: 4, g: 5 } })).rejects.toThrow('--group none');
    expect(
      (await plan({ sources: source, length: { t: 4, g: 5 }, group: [] })).buckets[0].widths,
    ).toEqual([4, 5, 3]);
    await expect(plan({ sources: source, group: [['t', 'o']] })).rejects.toThrow(
      'line 1: "t" has length 3 and "o" has length 1',
    );
  });

  test('a null list does not part a group', async () => {
    const source = jsonl(
      { l: [4, 5, 6], t: [1, 2, 3] },
      { l: null, t: [7, 8, 9] },
      { l: [2], t: [1] },
    );
    const settings = { nulls: 'fill', length: { t: 2 }, overflow: 'split' } as const;
    const rows = await rowsOf((await converted(source, settings)).output);
    expect(rows.map(({ l, t }) => [l, t])).toEqual([
      [
        [4, 5],
        [1, 2],
      ],
      [[6], [3]],
      [[], [7, 8]],
      [[], [9]],
      [[2], [1]],
    ]);
    expect((await plan({ sources: source, ...settings, group: [['l', 't']] })).records).toBe(5);
    const longer = jsonl({ l: null, t: [7, 8, 9] }, { l: [2], t: [1] });
    await expect(plan({ sources: longer, nulls: 'fill', length: 2 })).rejects.toThrow(
      'line 1: "t" has 3 values',
    );
  });

  test('cutting one of several equally long columns brings a notice', async () => {
    const settings = {
      sources: jsonl({ t: [1, 2, 3], l: [4, 5, 6] }),
      length: { t: 2 },
      overflow: 'keep-end',
    } as const;
    expect((await plan(settings)).notices).toEqual([expect.stringContaining('but not "l"')]);
    expect(await paddedRows(settings.sources, { ...settings, group: [['t', 'l']] })).toEqual([
      { t: [2, 3], l: [5, 6] },
    ]);
  });

  test('a length that never varies is left alone, unless it is named or nothing varies', async () => {
    const mixed = jsonl({ x: [1], y: [1, 2] }, { x: [1, 2], y: [3, 4] });
    expect((await paddedRows(mixed, { length: 3 }))[0]).toEqual({ x: [1, 0, 0], y: [1, 2] });
    expect((await paddedRows(mixed, { length: { y: 3 } }))[0]).toEqual({ x: [1, 0], y: [1, 2, 0] });
    expect(await paddedRows(jsonl({ x: [1], m: [[1, 2]], s: 7 }), { length: 2 })).toEqual([
      {
        x: [1, 0],
        m: [
          [1, 2],
          [0, 0],
        ],
        s: 7,
      },
    ]);
  });

  test('a column of nothing but empty lists is kept', async () => {
    expect(xs(await paddedRows(lists([], [])))).toEqual([[], []]);
    expect(
      xs(await rowsOf((await converted(lists([[], []], [[]]), { strategy: 'ragged' })).output)),
    ).toEqual([[[], []], [[]]]);
  });

  test('a setting that names no list column is a wrong call', async () => {
    const sources = jsonl({ x: [1], s: 1 });
    await expect(plan({ sources, length: { y: 3 } })).rejects.toThrow(UsageError);
    await expect(plan({ sources, length: { s: 3 } })).rejects.toThrow('holds single values');
    await expect(plan({ sources, bucketBy: 'x@1' })).rejects.toThrow('has no axis 1');
  });

  test('a record too large for TensorFlow is refused before anything is written', async () => {
    await expect(
      plan({
        sources: lists(
          [[1]],
          [
            [1, 2],
            [3, 4],
          ],
        ),
        length: '20000x20000',
      }),
    ).rejects.toThrow('over the limit');
  });
});

describe('pad values', () => {
  const source = () => jsonl({ w: ['a', 'b'], t: [1, 2], f: [0.5, 1] }, { w: [], t: [], f: [] });

  test('a number pads the numbers, and a word the strings', async () => {
    expect((await paddedRows(source(), { padValue: -100 }))[1]).toEqual({
      w: ['', ''],
      t: [-100, -100],
      f: [-100, -100],
    });
    const padValue = ['<pad>', { f: 'nan', t: -(2n ** 63n) }];
    expect((await paddedRows(source(), { padValue }))[1]).toEqual({
      w: ['<pad>', '<pad>'],
      t: [-(2n ** 63n), -(2n ** 63n)],
      f: [NaN, NaN],
    });
  });

  test('one that does not fit is refused', async () => {
    await expect(plan({ sources: source(), padValue: 0.5 })).rejects.toThrow('does not fit "t"');
    await expect(
      plan({ sources: source(), padValue: { t: -1 }, dtype: { t: 'uint8' } }),
    ).rejects.toThrow('which is uint8');
    await expect(plan({ sources: ofLengths(1, 2), padValue: 'word' })).rejects.toThrow(
      'does not fit "x"',
    );
  });

  test('one that is also data brings a notice', async () => {
    expect((await converted(lists([5, 0, 7, 0], [0]))).notices).toEqual([
      expect.stringContaining('also a real value of "x"'),
    ]);
    expect((await converted(lists([5, 7], [1]))).notices).toEqual([]);
  });
});

describe('buckets', () => {
  test('a width is inclusive, and the widest is the limit', async () => {
    expect(
      xs(await paddedRows(ofLengths(3, 4, 8), { widths: [4, 8] })).map((x) => (x as []).length),
    ).toEqual([4, 4, 8]);
    await expect(plan({ sources: ofLengths(3, 9), widths: [4, 8] })).rejects.toThrow(
      'over the length 8. Raise --widths',
    );
  });

  test('a length that nothing reaches does not change which axis they follow', async () => {
    const sources = jsonl(
      ...[
        [6, 1],
        [1, 2],
        [2, 3],
        [1, 1],
      ].map(([t, s]) => ({ t: Array(t).fill(1), s: Array(s).fill(1) })),
    );
    expect((await plan({ sources, buckets: 2, length: 6 })).widths).toEqual([2, 6]);
  });

  test('widths are chosen for the rows as they are kept, in multiples', async () => {
    const sources = ofLengths(1, 2, 2, 5, 6, 40);
    expect((await plan({ sources, buckets: 2, length: 8, overflow: 'drop' })).widths).toEqual([
      2, 6,
    ]);
    expect((await plan({ sources, buckets: 3, multipleOf: 4 })).widths).toEqual([4, 8, 40]);
  });

  test('they follow the most wasteful axis, and the others pad to their longest in each', async () => {
    const row = (a: number, b: number) => ({ a: Array(a).fill(1), b: Array(b).fill(1) });
    const sources = jsonl(row(2, 1), row(3, 1), row(1, 30));
    expect((await plan({ sources, buckets: 2 })).buckets.map(({ widths }) => widths)).toEqual([
      [3, 1],
      [1, 30],
    ]);
    expect(
      (await plan({ sources, buckets: 2, bucketBy: 'a@0' })).buckets.map(({ widths }) => widths),
    ).toEqual([
      [1, 30],
      [3, 1],
    ]);
  });
});

describe('--split', () => {
  const source = () =>
    jsonl(...Array.from({ length: 200 }, (_, id) => ({ id, x: Array(1 + (id % 7)).fill(id) })));
  const testIds = async (settings: object) => {
    const { output, shards } = await converted(source(), {
      split: { test: 0.1, train: 0.9 },
      ...settings,
    });
    const rows = await rowsOf(output);
    const inTest = shards
      .filter(({ split }) => split === 'test')
      .reduce((sum, { records }) => sum + records, 0);
    const ids = (some: typeof rows) =>
      [...new Set(some.map(({ id }) => id as number))].toSorted((a, b) => a - b);
    expect([
      ids(rows.slice(0, inTest)).length,
      ids(rows.slice(inTest)).length,
      ids(rows).length,
    ]).toEqual([20, 180, 200]);
    return ids(rows.slice(0, inTest));
  };

  test('gives exact sizes, follows the seed alone, and keeps the pieces of a row together', async () => {
    const first = await testIds({});
    expect(await testIds({ strategy: 'bucket', length: 2, overflow: 'split' })).toEqual(first);
    expect(await testIds({ seed: 1 })).not.toEqual(first);
  });
});
