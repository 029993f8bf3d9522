import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { textValues } from '../../../app/columns/builder.js';
import { KeySorter } from '../../../app/spill/key-sorter.js';

function sorted(batches: Uint8Array[][], runBytes: number): string[] {
  const sorter = new KeySorter(runBytes);
  for (const keys of batches) {
    const { data, offsets } = textValues('bytes', keys);
    sorter.add({ bytes: Buffer.from(data), offsets: offsets! });
  }
  const keys = [...sorter.sorted()].flatMap(({ bytes, offsets }) =>
    [...offsets.subarray(1)].map((end, at) => bytes.toString('hex', offsets[at], end)),
  );
  sorter.close();
  return keys;
}

const inOrder = (batches: Uint8Array[][]) =>
  batches
    .flat()
    .map((key) => Buffer.from(key).toString('hex'))
    .toSorted();

test('whole keys are sorted, however long the start that they share', () => {
  const key = fc
    .tuple(fc.constantFrom(0, 7, 8, 40), fc.array(fc.constantFrom(0, 1, 255), { maxLength: 4 }))
    .map(([shared, rest]) => Uint8Array.from([...Array(shared).fill(1), ...rest]));
  const batches = fc.array(fc.array(key, { maxLength: 30 }), { maxLength: 12 });
  fc.assert(
    fc.property(batches, fc.constantFrom(128, 1024, 2 ** 20), (keys, runBytes) => {
      expect(sorted(keys, runBytes)).toEqual(inOrder(keys));
    }),
  );
});

test('more runs than can be open at once are merged in several passes', () => {
  const batches = Array.from({ length: 300 }, (_, run) =>
    Array.from({ length: 5 }, (__, at) => Buffer.from(String((run * 7919 + at * 31) % 1000))),
  );
  expect(sorted(batches, 128)).toEqual(inOrder(batches));
});
