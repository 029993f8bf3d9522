import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { profile } from '../../../../app/index.js';
import { rowsOf, schemaOf } from '../../../support/calls.js';
import { fileOf, folderOf, jsonl } from '../../../support/files.js';

const TWO_ROWS = [{ x: [1] }, { x: [2, 3] }];

describe('layouts', () => {
  test.each([
    ['JSON Lines named .json', '{"x":[1]}\n{"x":[2,3]}\n'],
    ['a mark, CRLF and blank lines', '\ufeff{"x":[1]}\r\n\r\n{"x":[2,3]}'],
    ['an array', '[{"x":[1]},{"x":[2,3]}]'],
    ['an indented array', JSON.stringify(TWO_ROWS, undefined, 2)],
    ['an array with a row a line', '[{"x":[1]},\n{"x":[2,3]}]'],
    [
      'indented objects in a row',
      TWO_ROWS.map((row) => JSON.stringify(row, undefined, 2)).join('\n'),
    ],
    ['a dict of columns', '{"x":[[1],[2,3]]}'],
    ["pandas' default", '{"x":{"0":[1],"1":[2,3]}}'],
    ["pandas' index layout", '{"0":{"x":[1]},"1":{"x":[2,3]}}'],
    ["pandas' split layout", '{"columns":["x"],"index":[0,1],"data":[[[1]],[[2,3]]]}'],
    ['a wrapper', '{"version":2,"data":[{"x":[1]},{"x":[2,3]}]}'],
  ])('%s', async (_, text) => {
    expect(await rowsOf(fileOf('rows.json', text))).toEqual(TWO_ROWS);
  });

  test('the content outweighs the name', async () => {
    expect(await rowsOf(fileOf('rows.jsonl', JSON.stringify(TWO_ROWS)))).toEqual(TWO_ROWS);
    expect(await rowsOf(fileOf('rows.csv', '{"x":[1]}\n{"x":[2,3]}\n'))).toEqual(TWO_ROWS);
  });

  test('a lone object of lists is columns, but in a folder it is one example', async () => {
    const text = '{"a":[1,2],"b":[3,4]}';
    const lone = fileOf('one.json', text);
    const folder = folderOf({ 'one.json': text, 'two.json': text });
    expect(await profile({ sources: lone })).toMatchObject({
      rows: 2,
      notices: [expect.stringContaining('a dict of columns')],
    });
    expect(await rowsOf(lone, { format: 'json-example' })).toEqual([{ a: [1, 2], b: [3, 4] }]);
    expect(await schemaOf(folder)).toEqual({ a: 'int64 [2]', b: 'int64 [2]' });
    expect((await profile({ sources: folder, format: 'json-columns' })).rows).toBe(4);
    expect(await rowsOf(jsonl(text))).toEqual([{ a: [1, 2], b: [3, 4] }]);
  });

  test('an example that holds a list of objects is no wrapper', async () => {
    const source = fileOf('a.json', '{"tokens":["hi","there"],"spans":[{"s":0}]}');
    expect(await rowsOf(source)).toEqual([{ tokens: ['hi', 'there'], 'spans/s': [0] }]);
  });

  test('rows under their names are read on request, and a notice says so', async () => {
    const source = fileOf('a.json', '{"u1":{"x":[1]},"u2":{"x":[2,3]}}');
    expect((await profile({ sources: source })).notices).toEqual([
      expect.stringContaining('json-index'),
    ]);
    expect(await rowsOf(source, { format: 'json-index' })).toEqual(TWO_ROWS);
  });

  test('every file of a data set of examples is one, even if it is alone in its split', async () => {
    const text = '{"x":[1,2]}';
    expect(
      await schemaOf(folderOf({ 'train/a.json': text, 'train/b.json': text, 'test/c.json': text })),
    ).toEqual({ x: 'int64 [2]' });
    expect(await schemaOf(folderOf({ 'train.json': text, 'test.json': text }))).toEqual({
      x: 'int64 []',
    });
  });

  test('a row that is null has every column missing', async () => {
    expect(await rowsOf(jsonl({ x: [1] }, 'null'))).toEqual([{ x: [1] }, { x: null }]);
  });

  test('a list of unlike items is a tuple, and one of like items a list', async () => {
    expect(await schemaOf(fileOf('a.json', '[[[1,2],0],[[3],1]]'))).toEqual({
      column0: 'int64 [null]',
      column1: 'int64 []',
    });
    expect(await schemaOf(fileOf('a.json', '[[[],[]],[[1],["a"]]]'))).toEqual({
      column0: 'int64 [null]',
      column1: 'string [null]',
    });
    const like = fileOf('a.json', '[[[1,2],[3,4]],[[5],[6]]]');
    expect(await schemaOf(like)).toEqual({ column0: 'int64 [2,null]' });
    expect(await schemaOf(like, { format: 'json-tuples' })).toEqual({
      column0: 'int64 [null]',
      column1: 'int64 [null]',
    });
    await expect(rowsOf(jsonl([1, 2], [4, 'missing']))).rejects.toThrow(
      'line 2: "column0" holds the string "missing"',
    );
    await expect(rowsOf(jsonl([[1], 0], [[1], 0], [[2]]))).rejects.toThrow(
      'line 3: this row has 1 item, where most have 2',
    );
  });

  test('documents larger than a chunk stream whole', async () => {
    const rows = Array.from({ length: 30_000 }, (_, id) => ({
      id,
      text: `],"{\\ ${'é'.repeat(id % 90)}`,
    }));
    const columns = { id: rows.map(({ id }) => id), text: rows.map(({ text }) => text) };
    expect(await rowsOf(fileOf('a.json', JSON.stringify(rows, undefined, 1)))).toEqual(rows);
    expect(await rowsOf(fileOf('a.json', JSON.stringify(columns)))).toEqual(rows);
  });

  test('a row larger than a chunk is read', async () => {
    const { columns } = await profile({
      sources: jsonl({ x: Array(1_500_000).fill(12) }, { x: [] }),
    });
    expect(columns[0].lengths[0]).toMatchObject({ min: 0, max: 1_500_000 });
  });
});

describe('values', () => {
  test('structs flatten, also inside lists, and keys may come in any order', async () => {
    const source = jsonl(
      { a: { b: 1, c: [{ d: 'x' }, { d: 'y', e: 2 }] } },
      { a: { c: [], b: 2 } },
    );
    expect(await rowsOf(source)).toEqual([
      { 'a/b': 1, 'a/c/d': ['x', 'y'], 'a/c/e': [null, 2] },
      { 'a/b': 2, 'a/c/d': [], 'a/c/e': [] },
    ]);
  });

  test('long integers and quoted digits stay exact', async () => {
    const source = jsonl('{"id":"9007199254740993","v":[9007199254740993,-9223372036854775808]}');
    expect(await rowsOf(source)).toEqual([
      { id: '9007199254740993', v: [9007199254740993n, -(2n ** 63n)] },
    ]);
  });

  test("Python's NaN and Infinity are floats, and are counted", async () => {
    const source = jsonl('{"x":[NaN,7,Infinity,-Infinity]}');
    expect(await rowsOf(source)).toEqual([{ x: [NaN, 7, Infinity, -Infinity] }]);
    expect((await profile({ sources: source })).columns[0]).toMatchObject({
      dtype: 'float32',
      nans: 1,
      infinities: 2,
    });
  });

  test('a Unicode separator ends no line', async () => {
    expect(await rowsOf(jsonl({ text: 'a\u2029b\u0085c' }))).toEqual([{ text: 'a\u2029b\u0085c' }]);
  });

  test('any strings, doubles and int64s come back as written', async () => {
    const row = fc.record({
      text: fc.array(fc.string({ unit: 'binary' })),
      real: fc.double({ noNaN: true, noDefaultInfinity: true }),
      whole: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
        const lines = rows.map(
          ({ text, real, whole }) =>
            `{"text":${JSON.stringify(text)},"real":${real.toExponential()},"whole":${whole}}`,
        );
        const read = await rowsOf(jsonl(...lines));
        expect(
          read.map((got) => [got.text, got.real, BigInt(got.whole as number | bigint)]),
        ).toEqual(rows.map(({ text, real, whole }) => [text, real + 0, whole]));
      }),
    );
  });
});

describe('faults', () => {
  test.each([
    [
      '{"v":[-1]}\n{"v":[9223372036854775808]}',
      /line 2: "v" holds 9223372036854775808, which is beyond int64.*--dtype/,
    ],
    [
      '{"x":[1.5,2]}\n{"x":[4,"missing"]}',
      /line 2: "x" holds the string "missing".*--bad-rows skip/,
    ],
    ['{"x":[1]}\n{"x":3}', /line 2: "x" holds the number 3, where earlier values are lists/],
    ['{"x":[1]}\n{"x":[true]}', /line 2: "x" holds true/],
    ['{"x":[1]}\n\n{"x":[1,2', /line 3: this is not JSON/],
    ['{"x":[1 2]}\n{"x":[1]}', /line 1: this is not JSON/],
    ['{"x":1}\n{"x":1} {"x":2}', /line 2: this is not JSON: text follows/],
    ['{"x":1}\n{"x":None}', /line 2: this is not JSON: None stands/],
    ['{"x":1}\n{"x":1,"x":2}', /line 2: "x" is given twice/],
    ['{"x":1}\n{"x":1e999}', /line 2: "x" holds 1e999, which is beyond float64/],
    ['{"x":"a"}\n{"x":"\\ud800"}', /line 2: this is not JSON: a string holds a bad escape/],
    ['{"a/b":1,"a":{"b":2}}\n{}', /two columns flatten to "a\/b"/],
    [
      `{"x":1}\n{"y":${'['.repeat(99)}${']'.repeat(99)}}`,
      /line 2: this row passes the limit of 16 nested lists/,
    ],
    ['[\n{"x": [1]},\n{"x": [\n2,\n"a"]}\n]', /line 5, row 2: "x" holds the string "a"/],
    ['[\n{"x": [1]},\n{"x": [', /line 3: the JSON is cut short/],
    ['[\n{"x": [1]}\n] junk', /line 3: text follows the end/],
    ['{\n"a": [1, 2],\n"b": [3,\n"c"]}', /line 4, row 2: "b" holds the string "c"/],
    ['{"a":{"0":1,"1":2},"b":{"1":3,"0":4}}', /"b" has index 1 where the first column has 0/],
    ['[]', /There are no rows/],
  ])('%j', async (text, message) => {
    await expect(profile({ sources: fileOf('bad.json', text) })).rejects.toThrow(message);
  });

  test('too many columns are no row to skip', async () => {
    const wide = Object.fromEntries(Array.from({ length: 10_001 }, (_, key) => [key, 1]));
    await expect(rowsOf(jsonl({}, wide), { badRows: 'skip' })).rejects.toThrow(
      'line 2: the rows pass the limit of 10000 columns',
    );
  });

  test('bytes that are not UTF-8', async () => {
    const source = fileOf('a.jsonl', Buffer.from('{"x":"a"}\n{"x":"caf\xe9"}\n', 'latin1'));
    await expect(rowsOf(source)).rejects.toThrow('line 2: this is not UTF-8');
  });

  test('a skipped row is listed, and leaves no trace in the types', async () => {
    const source = jsonl({ x: [1] }, { y: 1, x: [2.5, 'missing'] }, 'oops', { x: [3, 4] });
    const { skipped, skippedRows } = await profile({ sources: source, badRows: 'skip' });
    expect(skipped).toBe(2);
    expect(skippedRows.map(({ place }) => place)).toEqual([`${source} line 2`, `${source} line 3`]);
    expect(await schemaOf(source, { badRows: 'skip' })).toEqual({ x: 'int64 [null]' });
  });

  test('a column that is left out cannot spoil a row', async () => {
    expect(await rowsOf(jsonl({ x: 1, y: 1 }, { x: 2, y: 'a' }), { columns: ['x'] })).toEqual([
      { x: 1 },
      { x: 2 },
    ]);
  });
});
