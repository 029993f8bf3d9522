import { isInteger } from '../columns/dtype.js';
import { denseRuns } from '../columns/runs.js';
import { valuesOf } from '../columns/values.js';
import type { Cells } from '../system/native.js';
import { numbersOf } from '../values/cast.js';
import { typeAttribute, type Binding } from './binding.js';
import type { Engine } from './engine.js';

/** For each block of the records, the block of values that it copies; `padBlock` for padding. */
function gatherIndices(
  { runs, firstRuns }: Cells,
  block: number,
  padBlock: number,
  from: number,
  scratchArray: (count: number) => Int32Array,
): { indices: Int32Array; ends: Int32Array } {
  const records = firstRuns.length - 1;
  const ends = new Int32Array(records + 1);
  for (let record = 0, run = firstRuns[0]!; record < records; record++) {
    let cells = ends[record]!;
    for (; run < firstRuns[record + 1]!; run++) cells += runs[run * 2 + 1]!;
    ends[record + 1] = cells;
  }
  const indices = scratchArray(ends[records]! / block);
  for (let run = firstRuns[0]!, at = 0; run < firstRuns[records]!; run++) {
    const start = runs[run * 2]!;
    const count = runs[run * 2 + 1]! / block;
    const first = (start - from) / block;
    if (start < 0) indices.fill(padBlock, at, at + count);
    else for (let item = 0; item < count; item++) indices[at + item] = first + item;
    at += count;
  }
  return { indices, ends };
}

/** The part of the values that the runs use, and whether they all start on its blocks. */
function usedRange({ runs }: Cells, block: number): { from: number; to: number; aligned: boolean } {
  let [from, to, offset, aligned] = [Infinity, 0, -1, true];
  for (let run = 0; run < runs.length; run += 2) {
    const start = runs[run]!;
    if (start < 0) continue;
    from = Math.min(from, start);
    to = Math.max(to, start + runs[run + 1]!);
    if (offset < 0) offset = start % block;
    aligned &&= start % block === offset;
  }
  return { from: Math.min(from, to), to, aligned };
}

/** Pads, cuts and sorts into buckets with one gather, from the values with a pad block appended. */
export function tensorflowEngine({ tf, backend, device }: Binding): Engine {
  // Used again for each slice, as the op on the last one has ended by then.
  const scratch = { indices: new Int32Array(), values: new Int32Array() };
  const scratchArray = (use: keyof typeof scratch, count: number): Int32Array<ArrayBuffer> => {
    if (scratch[use].length < count) scratch[use] = new Int32Array(count + (count >> 2));
    return scratch[use].subarray(0, count);
  };
  return {
    name: 'tensorflow',
    device,

    refusal({ dtype, range = [0, 0] }, padValue) {
      if (dtype === 'float32' || dtype === 'bool') return undefined;
      if (!isInteger(dtype)) return `tfjs cannot gather ${dtype} tensors`;
      const fits = [...range, Number(padValue)].every(
        (value) => value >= -(2 ** 31) && value < 2 ** 31,
      );
      return fits ? undefined : 'it holds integers beyond int32, which tfjs would wrap';
    },

    lay(cells, wantedBlock) {
      const dtype = cells.fill.dtype === 'float32' ? 'float32' : 'int32';
      // A dropped row with a null list can leave later rows off the grid of blocks.
      const { from, to, aligned } = usedRange(cells, wantedBlock);
      const block = aligned ? wantedBlock : 1;
      const blocks = (to - from) / block;
      const { indices, ends } = gatherIndices(cells, block, blocks, from, (count) =>
        scratchArray('indices', count),
      );
      if (indices.length === 0) return cells;

      const ints = scratchArray('values', to - from + block);
      const values = dtype === 'int32' ? ints : new Float32Array(ints.buffer, 0, ints.length);
      values.set(numbersOf(cells.values, dtype).subarray(from, to));
      values.fill(numbersOf(cells.fill, dtype)[0]!, to - from);

      let laid!: Int32Array | Float32Array;
      // tidy is slow to search a typed array that is returned from it.
      tf.tidy(() => {
        // The op itself: tf.gather would first check every index in JavaScript.
        const gathered = backend.executeSingleOutput(
          'GatherV2',
          [
            { name: 'batch_dims', type: backend.binding.TF_ATTR_INT, value: 0 },
            typeAttribute(backend, 'Tparams', dtype),
            typeAttribute(backend, 'Tindices', 'int32'),
            typeAttribute(backend, 'Taxis', 'int32'),
          ],
          [
            tf.tensor2d(values, [blocks + 1, block], dtype),
            tf.tensor1d(indices, 'int32'),
            tf.scalar(0, 'int32'),
          ],
        );
        laid = gathered.dataSync() as Int32Array | Float32Array;
      });
      return { ...cells, ...denseRuns(ends), values: valuesOf(dtype, laid) };
    },
  };
}
