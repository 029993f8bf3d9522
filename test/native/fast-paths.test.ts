// Each quick way through the addon, beside the plain way to the same result.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { integerRange } from '../../app/columns/dtype.js';
import { denseRuns } from '../../app/columns/runs.js';
import { valuesOf } from '../../app/columns/values.js';
import { runningSums } from '../../app/columns/vectors.js';
import { mix } from '../../app/profile/mix.js';
import { native, type Parsed } from '../../app/system/native.js';
import { cellReader } from '../../app/values/cell.js';
import { freeValues } from '../../app/values/free.js';

const addon = native();

function firstCell({ columns: [column], faults }: Parsed): unknown {
  return faults.length > 0 ? 'fault' : cellReader(column)(0);
}

const parseJson = async (list: string) => {
  const text = Buffer.from(`{"x":${list}}`);
  return firstCell(
    await addon.parseJsonRows(text, { hints: [] }, Int32Array.of(0, text.length), []),
  );
};

const anyInteger = fc
  .tuple(fc.integer({ min: 1, max: 15 }), fc.double({ min: -1, max: 1, noNaN: true }), fc.nat(9))
  .map(([digits, share, last]) => Math.trunc(share * 10 ** digits) + last);

test('lists of integers and of strings are read as JSON.parse reads them', async () => {
  const items = fc.oneof(
    fc.array(fc.nat(99_999), { minLength: 1, maxLength: 40 }),
    fc.array(anyInteger, { minLength: 1, maxLength: 40 }),
    fc.array(
      fc.string({
        unit: fc.constantFrom('a', 'é', '字', ',', ']', ' ', "'", '"', '\\'),
        maxLength: 20,
      }),
      { minLength: 1 },
    ),
  );
  await fc.assert(
    fc.asyncProperty(items, fc.constantFrom(',', ', ', ' , '), async (list, comma) => {
      const text = `[${list.map((item) => JSON.stringify(item)).join(comma)}]`;
      const cell = await addon.parseCells(Buffer.from(`${text}\0`), { hints: [] }, ['x']);
      expect([await parseJson(text), firstCell(cell)]).toEqual([list, list]);
    }),
    { numRuns: 1000 },
  );
});

test.each([
  '[1,]',
  '[1,,2]',
  '[,1]',
  '[1 2]',
  '[1,02]',
  '[-]',
  '[1,2',
  '[1x]',
  '["a",]',
  '["a""b"]',
  '["a\tb"]',
  "['a']",
])('JSON that only looks like a plain list is a fault: %s', async (list) =>
  expect(await parseJson(list)).toBe('fault'),
);

test('digits with a leading zero stay a string in a list', async () => {
  expect(await parseJson('[01]')).toEqual(['01']);
});

test('CRC32C agrees with the portable one where it runs in stripes', () => {
  const bytes = new Uint8Array(70_000).map((_, at) => mix(1, at));
  fc.assert(
    fc.property(
      fc.nat(15),
      fc.integer({ min: 0, max: 69_000 }),
      fc.nat(),
      (start, size, before) => {
        const part = bytes.subarray(start, start + size);
        expect(addon.crc32c(part, before)).toBe(addon.crc32cPortable(part, before));
      },
    ),
  );
});

test('the range of floats leaves out NaNs and infinities, and counts them', () => {
  fc.assert(
    fc.property(
      fc.array(
        fc.oneof(
          { weight: 30, arbitrary: fc.float({ noNaN: true, noDefaultInfinity: true }) },
          fc.constantFrom(NaN, Infinity, -Infinity),
        ),
        { maxLength: 70, size: 'max' },
      ),
      (numbers) => {
        const finite = [1, ...numbers.filter(Number.isFinite)];
        const { min, max, nans, infinities } = addon.summarizeValues(
          valuesOf('float32', Float32Array.of(1, ...numbers)),
        );
        // Adding 0 makes the two zeros one.
        expect([min + 0, max + 0]).toEqual([Math.min(...finite) + 0, Math.max(...finite) + 0]);
        expect([nans, infinities]).toEqual([
          numbers.filter(Number.isNaN).length,
          numbers.filter((value) => Math.abs(value) === Infinity).length,
        ]);
      },
    ),
  );
});

test('a cast between integers names exactly those that do not fit', () => {
  const dtypes = fc.constantFrom('uint8', 'int16', 'uint16', 'int32', 'uint64');
  const lists = fc.oneof(fc.array(fc.nat(255), { maxLength: 70 }), fc.array(anyInteger));
  fc.assert(
    fc.property(lists, dtypes, (numbers, dtype) => {
      const [min, max] = integerRange(dtype);
      const values = valuesOf('int64', BigInt64Array.from(numbers, BigInt));
      const { data, misfits } = addon.castValues(values, dtype);
      const unfit = [...numbers.keys()].filter((at) => numbers[at] < min || numbers[at] > max);
      const back = addon.castValues({ dtype, length: numbers.length, data }, 'int64').data;
      expect([[...misfits], unfit.length > 0 || Buffer.compare(back, values.data) === 0]).toEqual([
        unfit,
        true,
      ]);
    }),
  );
});

test('records are the same whether or not they fit the buffer that was lent', async () => {
  const numbers = BigInt64Array.from({ length: 90_000 }, (_, at) =>
    BigInt(mix(2, at) >> (at % 32)),
  );
  const values = valuesOf('int64', numbers);
  const runs = denseRuns(Int32Array.of(0, 1, 1, 300, 90_000));
  const encode = async (buffer: Buffer) => {
    const feature = { key: 'x', encoding: 'int64', values, fill: values, ...runs } as const;
    const { bytes = buffer, offsets } = await addon.encodeExamples([feature], 4, buffer);
    return bytes.subarray(0, offsets[4]);
  };
  const whole = await encode(Buffer.alloc(2 ** 21));
  for (const size of [0, 40, 2000, whole.length - 1, whole.length])
    expect(whole.equals(await encode(Buffer.alloc(size)))).toBe(true);
  const { columns } = await addon.decodeExamples(
    whole,
    { hints: [] },
    addon.splitFrames(whole).spans,
    true,
  );
  expect(Buffer.compare(columns[0].values.data, values.data)).toBe(0);
});

test('lines are split, trimmed and numbered', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('a', ' ', '\t', '\r', '\n') }), (text) => {
      const { spans, lines } = addon.splitLines(Buffer.from(text), 10);
      expect(
        Array.from(lines, (line, at) => [line, text.slice(spans[at * 2], spans[at * 2 + 1])]),
      ).toEqual(
        text
          .split('\n')
          .map((line, at) => [at, line.trim()])
          .filter(([, line]) => line),
      );
    }),
  );
});

test('pieces are gathered in the order asked for, and only into a large enough buffer', () => {
  const [bytes, buffer] = [Buffer.from('abbdddd'), Buffer.alloc(7)];
  const gather = (into: Buffer) =>
    addon.gatherPieces(
      bytes,
      runningSums(Int32Array.of(1, 2, 0, 4)),
      Int32Array.of(3, 2, 0, 1),
      into,
    );
  expect([[...gather(buffer)], buffer.toString()]).toEqual([[0, 4, 4, 5, 7], 'ddddabb']);
  expect(() => gather(Buffer.alloc(6))).toThrow('do not fit');
});

test('values are freed only where they have their memory to themselves', () => {
  const [own, joint] = [new Uint8Array(2 ** 20), new Uint8Array(2 ** 20)];
  freeValues([own, joint.subarray(1)].map((data) => ({ values: valuesOf('uint8', data) })));
  expect([own.length, joint.length]).toEqual([0, 2 ** 20]);
});
