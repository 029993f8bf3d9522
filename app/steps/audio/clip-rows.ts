// Makes a tensor of each clip. A path may stand for a second or for an hour, so a slice of rows ends
// when its tensors are large enough.
import type { Fix } from '../../base/errors.js';
import { columnOf, type Tensor } from '../../columns/builder.js';
import type { Fail, MapColumns } from '../kind.js';
import { SLICE_BYTES } from '../runner/primitives.js';
import type { ClipColumn, LabelledClip } from './clip-column.js';

/** The tensor's values must be its own. A clip that it fails gets none. */
type Convert = (
  clip: LabelledClip,
  fail: (problem: string, fixes: Fix[]) => void,
) => Promise<Tensor> | undefined;

/** `finish` completes the values of the tensors that `convert` has given. */
export function clipRows(
  clips: ClipColumn,
  name: string,
  convert: Convert,
  finish?: () => void | Promise<void>,
): MapColumns {
  /** The rows of the next slice, which starts at `first` in its batch. */
  const tensors: (Tensor | undefined)[] = [];
  let first = 0;
  let faults: Parameters<Fail>[] = [];
  const noteFault: Fail = (...fault) => void faults.push(fault);

  return {
    async *slicesOf(batch) {
      first = 0;
      let sizeBytes = 0;
      for await (const clip of clips.read(batch, noteFault)) {
        const row = first + tensors.length;
        tensors.push(clip && (await convert(clip, (...fault) => noteFault(row, ...fault))));
        sizeBytes += tensors.at(-1)?.values.data.length ?? 0;
        if (sizeBytes < SLICE_BYTES && row < batch.rows - 1) continue;
        await finish?.();
        yield tensors.length;
        sizeBytes = 0;
      }
    },
    map({ rows }, fail) {
      // A column of samples reports the faults of a whole batch at once.
      for (const [row, ...fault] of faults) if (row < first + rows) fail(row - first, ...fault);
      first += rows;
      faults = faults.filter(([row]) => row >= first);
      return [columnOf(name, tensors.splice(0), true)];
    },
  };
}
