// Sorts more records than fit in memory, by keys that are spread evenly over 32 bits. Sorted runs
// go to disk, and come back one range of keys at a time.
import { bytesOf } from '../columns/values.js';
import {
  countUp,
  differences,
  groupStarts,
  largest,
  orderByGroup,
  pick,
  runningSums,
} from '../columns/vectors.js';
import { BufferPool } from '../system/buffer-pool.js';
import { native } from '../system/native.js';
import { TempFile } from '../system/temp-file.js';

/** Record r lies from offsets[r] to offsets[r + 1] of `bytes`. */
export interface Keyed {
  bytes: Buffer;
  offsets: Int32Array;
  keys: Uint32Array;
  /** Records are sorted within each stream, and streams count from 0. */
  streams: Int32Array;
}

/** The size, the key and the stream of each of some records. */
type Index = [sizes: Int32Array, keys: Int32Array, streams: Int32Array];

interface Run {
  bytesAt: number;
  indexAt: number[];
  /** The first record and the first byte of each key range, and the end of the last. */
  firstRecords: Int32Array;
  firstBytes: Int32Array;
}

const RANGE_BITS = 12;
const RANGES = 2 ** RANGE_BITS;
const RUN_BYTES = 2 ** 24;
/** The memory that a record needs in addition to its bytes. */
const INDEX_BYTES = 32;

/** Each key's radix digit: the `RANGE_BITS` bits that start at bit `shift`. */
function digitsOf(keys: Int32Array, shift: number): Int32Array {
  const digits = new Int32Array(keys.length);
  for (let at = 0; at < keys.length; at++) digits[at] = (keys[at]! >>> shift) & (RANGES - 1);
  return digits;
}

function joinIndices(parts: readonly Index[]): Index {
  const joined = (field: number): Int32Array => {
    const all = new Int32Array(parts.reduce((sum, [sizes]) => sum + sizes.length, 0));
    parts.reduce((at, part) => (all.set(part[field]!, at), at + part[field]!.length), 0);
    return all;
  };
  return [joined(0), joined(1), joined(2)];
}

export class Sorter {
  readonly #file = new TempFile();
  readonly #runs: Run[] = [];
  readonly #runBytes: number;
  readonly #pool: BufferPool;
  /** The records that are not yet written to a run, in the order of arrival. */
  #held: Buffer = Buffer.alloc(0);
  #heldBytes = 0;
  #index: Index[] = [];
  #count = 0;
  /** One run goes to disk while the next is gathered. */
  #writing = Promise.resolve();

  constructor(runBytes = RUN_BYTES) {
    this.#runBytes = runBytes;
    this.#pool = new BufferPool(runBytes);
  }

  /** The bytes are copied. */
  async add({ bytes, offsets, keys, streams }: Keyed): Promise<void> {
    const own = bytes.subarray(offsets[0], offsets.at(-1));
    const after = this.#heldBytes + own.length + (this.#count + keys.length) * INDEX_BYTES;
    if (after > this.#runBytes && this.#count > 0) await this.#writeRun();
    if (this.#count === 0) this.#reserve(own.length);
    own.copy(this.#hold(own.length, [differences(offsets), new Int32Array(keys), streams]));
  }

  /**
   * Yields blocks that cover rising key ranges, each sorted by stream and then by key. Records with
   * equal keys are in the same block, and keep their order of arrival.
   */
  async *sorted(): AsyncGenerator<Keyed> {
    if (this.#runs.length === 0) {
      yield this.#sortHeld();
      return;
    }
    await this.#writeRun();
    await this.#writing;
    const sizeTo = (range: number): number =>
      this.#runs.reduce(
        (sum, run) => sum + run.firstBytes[range]! + run.firstRecords[range]! * INDEX_BYTES,
        0,
      );
    for (let start = 0, end = 1; start < RANGES; start = end++) {
      const most = sizeTo(start) + this.#runBytes / 2;
      while (end < RANGES && sizeTo(end + 1) <= most) end++;
      this.#reserve(sizeTo(end) - sizeTo(start));
      for (const run of this.#runs) this.#readRun(run, start, end);
      yield this.#sortHeld();
    }
  }

  /** Returns a block's memory to the pool, for a later block to use. */
  release({ bytes }: Pick<Keyed, 'bytes'>): void {
    this.#pool.give(bytes);
  }

  async close(): Promise<void> {
    await this.#writing.catch(() => undefined);
    this.#file.close();
  }

  #reserve(sizeBytes: number): void {
    if (this.#held.length < Math.max(sizeBytes, this.#runBytes))
      this.#held = Buffer.allocUnsafeSlow(Math.max(sizeBytes, this.#runBytes));
  }

  /**
   * Registers some records, and returns the part of the buffer that their bytes must be copied to.
   */
  #hold(sizeBytes: number, index: Index): Buffer {
    this.#index.push(index);
    this.#count += index[0].length;
    return this.#held.subarray(this.#heldBytes, (this.#heldBytes += sizeBytes));
  }

  /**
   * Removes and returns the held records, radix-sorted by `digits`, least significant first. The
   * sort is stable.
   */
  #takeHeld(digits: (keys: Int32Array, streams: Int32Array) => Int32Array[]): Keyed {
    const [sizes, keys, streams] = joinIndices(this.#index);
    const order = digits(keys, streams).reduce(
      (sorted, own) => pick(sorted, orderByGroup(pick(own, sorted), largest(own) + 1)),
      countUp(keys.length),
    );
    const size = this.#heldBytes;
    const bytes =
      size > this.#runBytes ? Buffer.allocUnsafeSlow(size) : this.#pool.take().subarray(0, size);
    [this.#index, this.#count, this.#heldBytes] = [[], 0, 0];
    return {
      bytes,
      offsets: native().gatherPieces(this.#held, runningSums(sizes), order, bytes),
      keys: new Uint32Array(pick(keys, order).buffer),
      streams: pick(streams, order),
    };
  }

  #sortHeld(): Keyed {
    return this.#takeHeld((keys, streams) => [
      ...[0, 1, 2].map((digit) => digitsOf(keys, digit * RANGE_BITS)),
      streams,
    ]);
  }

  async #writeRun(): Promise<void> {
    await this.#writing;
    const rangesOf = (keys: Int32Array): Int32Array => digitsOf(keys, 32 - RANGE_BITS);
    const run = this.#takeHeld((keys) => [rangesOf(keys)]);
    const firstRecords = groupStarts(rangesOf(new Int32Array(run.keys.buffer)), RANGES);
    const put = (array: ArrayBufferView): number => this.#file.append(bytesOf(array))[0];
    const { position, done } = this.#file.appendInBackground(run.bytes);
    this.#writing = done.then(() => this.release(run));
    this.#writing.catch(() => undefined);
    this.#runs.push({
      bytesAt: position,
      indexAt: [differences(run.offsets), run.keys, run.streams].map(put),
      firstRecords,
      firstBytes: pick(run.offsets, firstRecords),
    });
  }

  #readRun({ bytesAt, indexAt, firstRecords, firstBytes }: Run, start: number, end: number): void {
    const [first, from] = [firstRecords[start]!, firstBytes[start]!];
    if (firstRecords[end] === first) return;
    const index = indexAt.map(
      (at) =>
        new Int32Array(this.#file.read([at + first * 4, (firstRecords[end]! - first) * 4]).buffer),
    );
    const sizeBytes = firstBytes[end]! - from;
    this.#file.read([bytesAt + from, sizeBytes], this.#hold(sizeBytes, index as Index));
  }
}
