// What the loader's `remainder` does to a bucket's last, short batch.
import { counted, grouped } from '../../app/base/wording.js';
import type { LoadArguments } from '../../app/plan/element-spec.js';
import type { BatchPicture } from '../../app/session/api.js';

export const REPEAT_TEXT = 'weight 0';

export interface LoadedPicture extends BatchPicture {
  records: (BatchPicture['records'][number] & { isRepeat?: boolean })[];
}

export interface LoadedBatch {
  picture: LoadedPicture;
  /** How many batches the loader gives of this bucket. */
  batches: number;
  /** What becomes of the short batch, or why there is no batch. */
  note?: string;
}

/** The batch as the loader gives it, from the picture of the records at its place. */
export function loadedBatch(
  picture: BatchPicture,
  size: number,
  remainder: LoadArguments['remainder'],
): LoadedBatch {
  const { total, records } = picture;
  const [full, left] = [Math.floor(total / size), total % size];
  if (total === 0) return { picture, batches: 0, note: 'This bucket has no records.' };
  if (left === 0 || remainder === 'keep') return { picture, batches: Math.ceil(total / size) };
  if (remainder === 'drop') {
    const note =
      full > 0
        ? `The short batch is dropped, which loses ${counted(left, 'record')}.`
        : `With only ${counted(left, 'record')}, no batch of ${grouped(size)} is full, so "drop" leaves none.`;
    return { picture, batches: full, note };
  }
  const repeats = Array.from(
    { length: records.length > 0 ? size - records.length : 0 },
    (_, at) => ({
      ...records[at % records.length]!,
      isRepeat: true,
    }),
  );
  return {
    picture: { ...picture, records: [...records, ...repeats] },
    batches: full + 1,
    note: `The short batch is filled with ${counted(size - left, 'repeat')}, at a weight of 0.`,
  };
}
