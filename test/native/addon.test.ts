import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf, valuesOf } from '../../app/columns/values.js';
import { native } from '../../app/system/native.js';
import { castValues } from '../../app/values/cast.js';

const addon = native();

test('CRC32C gives the answers of RFC 3720, in hardware where the CPU has it', () => {
  expect(addon.crc32c(new Uint8Array(32))).toBe(0x8a9136aa);
  expect(addon.crc32c(new Uint8Array(32).fill(255))).toBe(0x62a8ab43);
  expect(addon.crc32c(new Uint8Array(32).map((_, index) => index))).toBe(0x46dd794e);
  expect(addon.crc32cKind).toBe(
    { x64: 'sse4.2', arm64: 'arm' }[process.arch as string] ?? 'portable',
  );
});

test('hardware and portable CRC32C agree, wherever the bytes are cut', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 3000, size: 'max' }), fc.nat(3000), (bytes, cut) => {
      const joined = addon.crc32c(bytes.subarray(cut), addon.crc32c(bytes.subarray(0, cut)));
      expect(joined).toBe(addon.crc32cPortable(bytes));
    }),
  );
});

test('every float16 survives float64', () => {
  const bits = new Uint16Array(2 ** 16)
    .map((_, index) => index)
    .filter((half) => (half & 0x7fff) <= 0x7c00);
  const back = castValues(castValues(valuesOf('float16', bits), 'float64'), 'float16');
  expect(Buffer.compare(back.data, bytesOf(bits))).toBe(0);
});

test('a cast names the values that do not fit', () => {
  const misfits = (numbers: number[], dtype: 'int8' | 'bool' | 'float16' | 'int64') => [
    ...addon.castValues(valuesOf('float64', Float64Array.from(numbers)), dtype).misfits,
  ];
  expect(misfits([127, 128, -128, -129, 1.5, NaN], 'int8')).toEqual([1, 3, 4, 5]);
  expect(misfits([0, 1, 2, -1], 'bool')).toEqual([2, 3]);
  expect(misfits([65504, 65520, 1e-8, 0.1, Infinity], 'float16')).toEqual([1, 2]);
  expect(misfits([-(2 ** 63), 2 ** 63], 'int64')).toEqual([1]);
});

test('the encoder refuses a run outside its values', async () => {
  const values = valuesOf('int32', Int32Array.of(1, 2));
  const feature = {
    key: 'x',
    encoding: 'int64' as const,
    values,
    fill: values,
    runs: Int32Array.of(1, 2),
    firstRuns: Int32Array.of(0, 1),
  };
  await expect(addon.encodeExamples([feature], 1)).rejects.toThrow('outside its values');
});

test('the parsers account for every row of any input', async () => {
  const pieces = fc.constantFrom(
    '[',
    ']',
    '{',
    '}',
    '"a"',
    '"b":',
    "'",
    '"',
    ',',
    ':',
    ' ',
    '1',
    '-2.5e3',
    '007',
    'null',
    '\\',
    'np.int64(',
    ')',
    '...',
  );
  const row = fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
      let end = 0;
      const spans = Int32Array.from(rows.flatMap((text) => [end, (end += text.length)]));
      const text = Buffer.from(rows.join(''));
      const results = await Promise.all([
        addon.parseJsonRows(text, { hints: [] }, spans, []),
        addon.decodeExamples(text, { hints: [] }, spans, false),
        addon.parseCells(Buffer.from(`${rows.join('\0')}\0`), { hints: [] }, ['x']),
      ]);
      for (const { columns, faults } of results) {
        const counts = columns.map(({ levels, values }) =>
          levels[0] ? levels[0].offsets.length - 1 : values.length,
        );
        expect(counts).toEqual(columns.map(() => rows.length - faults.length));
      }
    }),
    { numRuns: 1000 },
  );
});
