import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../../app/config/schema.js';
import { withDataset } from '../../../app/driver/open.js';
import { DataError, profile, UsageError } from '../../../app/index.js';
import { findFiles } from '../../../app/sources/files/splits.js';
import { Job } from '../../../app/system/job.js';
import { rowsOf, schemaOf } from '../../support/calls.js';
import { fileOf, jsonl, manyLines } from '../../support/files.js';

describe('floats from text', () => {
  test.each([
    ['0.1, 2.5, 1e-30, 16777215', 'float32', 0],
    ['37.774929501, 0.1, 0.123456789', 'float32', 2],
    ['0.10000000149011612, 0.100000001, 0.1000000000000', 'float32', 0],
    ['16777216.0', 'float64', 0],
    ['0.5, 16777216', 'float64', 0],
    ['1700000000.25, 1700000001.5, 1e300', 'float64', 0],
    ['1e-46', 'float64', 0],
  ])('[%s] is %s with %i rounded', async (values, dtype, rounded) => {
    const { columns, notices } = await profile({ sources: jsonl(`{"t":[${values}]}`) });
    expect(columns[0]).toMatchObject({ dtype, rounded });
    expect(notices.some((notice) => notice.includes('--dtype t=float64'))).toBe(rounded > 0);
  });

  test('an integer that no float holds is an error among floats, whichever comes first', async () => {
    const [big, real] = ['{"x":9007199254740993}', '{"x":0.5}'];
    await expect(schemaOf(jsonl(big, real))).rejects.toThrow(
      'line 1: "x" holds 9007199254740993, which does not fit float64',
    );
    await expect(schemaOf([jsonl(real), jsonl(real, big)])).rejects.toThrow(
      'line 2: "x" holds 9007199254740993',
    );
  });
});

describe('all the rows decide', () => {
  test('a type that shows late, whatever the order of the files', async () => {
    const [a, b] = [jsonl({ x: [] }), jsonl({ x: [3] }, { x: [2.5, 1] })];
    expect(await schemaOf([a, b])).toEqual({ x: 'float32 [null]' });
    expect(await schemaOf([b, a])).toEqual({ x: 'float32 [null]' });
  });

  test('a type that shows after 100,000 rows', async () => {
    const { text, count } = manyLines('{"x":[3]}');
    expect(count).toBeGreaterThan(100_000);
    expect(await schemaOf(fileOf('a.jsonl', `${text}{"x":[2.5,1]}`))).toEqual({
      x: 'float32 [null]',
    });
  });

  test('a stray first row of a later file does not condemn the sound ones', async () => {
    const sources = [jsonl({ x: 1 }), jsonl({ x: 'stray' }, { x: 2 }, { x: 3 })];
    expect(await rowsOf(sources, { badRows: 'skip' })).toEqual([{ x: 1 }, { x: 2 }, { x: 3 }]);
    await expect(rowsOf(sources)).rejects.toThrow(
      `${sources[1]} line 1: "x" holds "stray", where earlier values are numbers`,
    );
  });

  test('rows read the same in one file as in many', async () => {
    const leaf = fc.constantFrom(null, 1, 2.5, 'a', true, 2 ** 40);
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        leaf,
        fc.array(tie('value'), { maxLength: 2 }),
        fc.record({ p: tie('value'), q: tie('value') }, { requiredKeys: [] }),
      ),
    }));
    const row = fc.record({ id: fc.nat(9), x: value, y: value }, { requiredKeys: ['id'] });
    const files = fc.array(fc.array(row, { minLength: 1, maxLength: 3 }), {
      minLength: 2,
      maxLength: 4,
    });
    const read = (sources: string[]) =>
      Promise.all([
        schemaOf(sources, { badRows: 'skip' }),
        rowsOf(sources, { badRows: 'skip' }),
      ]).catch((error) => {
        if (error instanceof DataError) return 'no row could be read';
        throw error;
      });
    await fc.assert(
      fc.asyncProperty(files, async (parts) => {
        expect(await read(parts.map((rows) => jsonl(...rows)))).toEqual(
          await read([jsonl(...parts.flat())]),
        );
      }),
      { numRuns: 400 },
    );
  });
});

describe('--dtype', () => {
  test('retypes what fits', async () => {
    const source = jsonl('{"a":[1,2.0],"b":"0042","c":7.50,"d":18446744073709551615,"e":[0,true]}');
    const dtype = { a: 'uint8', b: 'int32', c: 'string', d: 'uint64', e: 'bool' } as const;
    expect(await rowsOf(source, { dtype })).toEqual([
      { a: [1, 2], b: 42, c: '7.50', d: 2n ** 64n - 1n, e: [false, true] },
    ]);
  });

  test.each([
    ['300', 'uint8'],
    ['-1', 'uint64'],
    ['2147483648', 'int32'],
    ['2.5', 'int64'],
    ['NaN', 'int64'],
    ['16777217', 'float32'],
    ['1e300', 'float32'],
    ['1e-60', 'float32'],
    ['70000.5', 'float16'],
    ['2', 'bool'],
    ['"abc"', 'int64'],
  ] as const)('%s does not fit %s', async (value, as) => {
    const sources = jsonl('{"x":[1]}', `{"x":[1,${value}]}`);
    await expect(profile({ sources, dtype: { x: as } })).rejects.toThrow(
      new RegExp(`line 2: "x" holds .*does not fit ${as}`),
    );
    expect(await profile({ sources, dtype: { x: as }, badRows: 'skip' })).toMatchObject({
      rows: 1,
      skipped: 1,
    });
  });

  test('names a column that exists', async () => {
    await expect(schemaOf(jsonl({ x: 1 }), { dtype: { y: 'int32' } })).rejects.toThrow(UsageError);
    await expect(schemaOf(jsonl({ x: 1 }), { columns: ['y'] })).rejects.toThrow(
      'no column "y". It has "x"',
    );
  });
});

test('batches come back from the disk as they do from memory', async () => {
  const config = parseConfig({
    sources: [jsonl({ s: ['a', null], m: [[1], []] }), jsonl({ s: null, m: [[2.5]], late: true })],
  });
  const job = new Job();
  const files = await findFiles(config, job);
  const plain = (value: unknown) =>
    JSON.stringify(value, (_, item) =>
      item?.type === 'Buffer' ? Object.assign({}, item.data) : item,
    );
  const read = (memoryBytes?: number) =>
    withDataset(files, config, job, { values: true, memoryBytes }, (dataset) =>
      JSON.parse(plain([[...dataset.batches()], [...dataset.structures()]])),
    );
  expect(await read(0)).toEqual(await read());
});
