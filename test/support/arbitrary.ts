import * as fc from 'fast-check';
import type { Settings } from '../../app/index.js';

const value = fc.integer({ min: 1, max: 9 });
const list = <Item>(item: fc.Arbitrary<Item>, maxLength: number) => fc.array(item, { maxLength });
const sometimesNull = <Item>(item: fc.Arbitrary<Item>, nulls: boolean) =>
  nulls ? fc.option(item, { freq: 8 }) : item;

/** Rows with few shapes, so that many repeat: a list, its twin, a matrix, a jagged list and a scalar. */
export const arbitraryRows = fc
  .record({ nulls: fc.boolean(), names: fc.subarray(['twin', 'matrix', 'jagged', 'label']) })
  .chain(({ nulls, names }) =>
    fc.array(
      fc
        .record({
          ids: sometimesNull(list(sometimesNull(value, nulls), 7), nulls),
          size: fc.tuple(fc.nat(3), fc.nat(3)),
          jagged: list(sometimesNull(list(value, 3), nulls), 2),
          label: sometimesNull(value, nulls),
        })
        .map(({ ids, size: [height, width], jagged, label }) => {
          const matrix = Array.from({ length: height }, () => Array(width).fill(1));
          const all = { twin: ids?.map(() => 2) ?? null, matrix, jagged, label };
          return {
            ids,
            ...Object.fromEntries(Object.entries(all).filter(([name]) => names.includes(name))),
          };
        }),
      { minLength: 1, maxLength: 60, size: 'max' },
    ),
  );

export const arbitraryLayout: fc.Arbitrary<Settings> = fc.record(
  {
    length: fc.constantFrom(2, 5, 'p60', '3x2'),
    overflow: fc.constantFrom('error', 'keep-start', 'keep-end', 'drop', 'split'),
    nulls: fc.constantFrom('fill', 'drop'),
    padSide: fc.constantFrom('left', 'right'),
    multipleOf: fc.constantFrom(1, 2),
    store: fc.constant('compact'),
    shuffle: fc.constant(true),
    buckets: fc.integer({ min: 1, max: 4 }),
  },
  { requiredKeys: [] },
);
