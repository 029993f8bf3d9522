import { expect, test } from 'vitest';
import { loadedBatch } from '../../renderer/detail/batch-remainder.js';

/** The last batch of 8, of a bucket with `total` records. */
function lastBatch(total: number, remainder: 'keep' | 'drop' | 'fill') {
  const records = Array.from({ length: total % 8 || 8 }, (_, at) => ({
    place: 'abcdefgh'[at],
    lines: [],
    moreLines: 0,
  }));
  const { picture, batches, note } = loadedBatch(
    { total, records, width: 1, padSide: 'right', padText: '0' },
    8,
    remainder,
  );
  const places = picture.records.map(({ place, isRepeat }) =>
    isRepeat ? place.toUpperCase() : place,
  );
  return { places: places.join(''), batches, note };
}

test('a short batch is kept, dropped, or filled with its own records as the loader does', () => {
  expect(lastBatch(19, 'keep')).toEqual({ places: 'abc', batches: 3 });
  expect(lastBatch(19, 'fill')).toMatchObject({ places: 'abcABCAB', batches: 3 });
  expect(lastBatch(19, 'drop')).toMatchObject({
    batches: 2,
    note: expect.stringContaining('loses 3 records'),
  });
  expect(lastBatch(3, 'drop')).toMatchObject({
    batches: 0,
    note: expect.stringContaining('leaves none'),
  });
  for (const remainder of ['drop', 'fill'] as const)
    expect(lastBatch(16, remainder)).toEqual({ places: 'abcdefgh', batches: 2 });
});
