import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfig } from '../../../app/config/schema.js';
import { decodeSettings, encodeSettings } from '../../../app/config/yaml.js';

test('lengths and sizes are read as the flags write them', () => {
  const { length, shardSize } = parseConfig({
    length: ['p99.5', { k: '20xmax', j: 'maxx3' }],
    shardSize: '1.5MiB',
  });
  expect(length).toEqual({
    all: [{ percentile: 99.5 }],
    named: new Map([
      ['k', [20, 'max']],
      ['j', ['max', 3]],
    ]),
  });
  expect(shardSize).toEqual({ bytes: 1.5 * 2 ** 20 });
  expect(parseConfig({ shardSize: '100' }).shardSize).toEqual({ records: 100 });
});

test.each([
  [{ length: 0 }, 'length: expected max'],
  [{ length: { x: 'long' } }, 'length x: expected max'],
  [{ lenght: 3 }, 'lenght is no setting'],
  [{ padSide: 'top' }, 'pad-side: '],
  [{ shardSize: '3 parsecs' }, 'shard-size: '],
  [{ name: '../up' }, 'name: '],
  [{ split: { train: 0.9, test: 0.2 } }, 'add up to 1.1'],
  [{ split: { 'a/b': 1 } }, 'a split is named'],
  [{ strategy: 'pad', widths: [4] }, 'do nothing under pad'],
  [{ buckets: 2, widths: [4] }, 'not both'],
  [{ widths: [8, 12], multipleOf: 8 }, '12 is not a multiple of 8'],
  [{ engine: 'native', device: 'gpu:0' }, 'uses no GPU'],
])('%j is refused', (settings, message) => {
  expect(() => parseConfig(settings as never)).toThrow(message);
});

test('a key may be spelt as its flag, in snake case or in camel case', () => {
  expect(decodeSettings('pad-side: left\nbad_rows: skip\nmultipleOf: 8\n', 'p.yaml')).toEqual({
    padSide: 'left',
    badRows: 'skip',
    multipleOf: 8,
  });
  expect(() => decodeSettings('a: [', 'p.yaml')).toThrow(/p.yaml is not YAML: .*line 1/);
});

test('any name and pad value survives YAML', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string(),
    fc.constantFrom('__proto__', '007', '1', 'null', 'true', '~', '<<', '*', '-100'),
  );
  fc.assert(
    fc.property(fc.uniqueArray(text, { minLength: 1 }), text, (columns, value) => {
      const settings = { columns, padValue: new Map(columns.map((name) => [name, value])) };
      const config = parseConfig(decodeSettings(encodeSettings(settings), 'p.yaml'));
      expect(config.columns).toEqual(columns);
      expect([...config.padValue.named]).toEqual([...settings.padValue]);
    }),
    { numRuns: 500 },
  );
});
