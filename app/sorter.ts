// Sorts more records than fit in memory, by keys that are spread evenly over 32 bits. Sorted runs
// go to disk, and come back one range of keys at a time.
import { bytesOf } from './columns/values.js';
import { TempFile } from './temp-file.js';

/** Record r lies from offsets[r] to offsets[r + 1] of `bytes`. */
export interface Keyed {
  bytes: Buffer;
  offsets: Int32Array;
  keys: Uint32Array;
  /** Records are sorted within each stream, and streams count from 0. */
  streams: Int32Array;
}

interface Run {
  positions: Record<keyof Keyed, number>;
  /** For each range and the end, its first record and byte. */
  firstRecords: Int32Array;
  firstBytes: Int32Array;
}

const RANGE_BITS = 12;
const RANGES = 2 ** RANGE_BITS;
const RUN_BYTES = 2 ** 25;
/** What a record takes beside its bytes. */
const INDEX_BYTES = 32;

/** Stable, so the result does not depend on where the parts end. */
function sortParts(parts: readonly Keyed[], byStream: boolean): Keyed {
  const count = parts.reduce((sum, { keys }) => sum + keys.length, 0);
  const [partOf, placeOf] = [new Int32Array(count), new Int32Array(count)];
  // Each record's number with its key above it, which sorts natively.
  const pairs = new Uint32Array(count * 2);
  const next: number[] = [];
  let [record, sizeBytes] = [0, 0];
  for (const [part, { keys, offsets, streams }] of parts.entries()) {
    sizeBytes += offsets.at(-1)! - offsets[0]!;
    for (let place = 0; place < keys.length; place++, record++) {
      partOf[record] = part;
      placeOf[record] = place;
      pairs[record * 2] = record;
      pairs[record * 2 + 1] = keys[place]!;
      const after = byStream ? streams[place]! + 1 : 1;
      next[after] = (next[after] ?? 0) + 1;
    }
  }
  new BigUint64Array(pairs.buffer).sort();
  for (let stream = 0; stream < next.length; stream++)
    next[stream] = (next[stream] ?? 0) + (next[stream - 1] ?? 0);
  const order = new Int32Array(count);
  for (let at = 0; at < count; at++) {
    const own = pairs[at * 2]!;
    order[next[byStream ? parts[partOf[own]!]!.streams[placeOf[own]!]! : 0]!++] = own;
  }
  const sorted = {
    bytes: Buffer.allocUnsafeSlow(sizeBytes),
    offsets: new Int32Array(count + 1),
    keys: new Uint32Array(count),
    streams: new Int32Array(count),
  };
  for (let at = 0, end = 0; at < count; at++) {
    const { bytes, offsets, keys, streams } = parts[partOf[order[at]!]!]!;
    const place = placeOf[order[at]!]!;
    sorted.offsets[at + 1] = end += bytes.copy(
      sorted.bytes,
      end,
      offsets[place],
      offsets[place + 1],
    );
    sorted.keys[at] = keys[place]!;
    sorted.streams[at] = streams[place]!;
  }
  return sorted;
}

export class Sorter {
  readonly #file = new TempFile();
  readonly #runs: Run[] = [];
  readonly #runBytes: number;
  #held: Keyed[] = [];
  #heldBytes = 0;

  constructor(runBytes = RUN_BYTES) {
    this.#runBytes = runBytes;
  }

  add(records: Keyed): void {
    this.#held.push(records);
    this.#heldBytes += records.bytes.length + records.keys.length * INDEX_BYTES;
    if (this.#heldBytes >= this.#runBytes) this.#writeRun();
  }

  /** Blocks by rising keys, each sorted by stream and then by key. Equal keys are in one block, as they came. */
  *sorted(): Generator<Keyed> {
    if (this.#runs.length === 0) {
      yield sortParts(this.#held.splice(0), true);
      return;
    }
    this.#writeRun();
    const sizeTo = (range: number): number =>
      this.#runs.reduce(
        (sum, run) => sum + run.firstBytes[range]! + run.firstRecords[range]! * INDEX_BYTES,
        0,
      );
    for (let start = 0, end = 1; start < RANGES; start = end++) {
      const most = sizeTo(start) + this.#runBytes / 4;
      while (end < RANGES && sizeTo(end + 1) <= most) end++;
      yield sortParts(
        this.#runs.map((run) => this.#read(run, start, end)),
        true,
      );
    }
  }

  close(): void {
    this.#file.close();
  }

  #writeRun(): void {
    const { bytes, offsets, keys, streams } = sortParts(this.#held, false);
    [this.#held, this.#heldBytes] = [[], 0];
    const firstRecords = new Int32Array(RANGES + 1);
    for (const key of keys) firstRecords[(key >>> (32 - RANGE_BITS)) + 1]!++;
    for (let range = 0; range < RANGES; range++) firstRecords[range + 1]! += firstRecords[range]!;
    const put = (array: ArrayBufferView): number => this.#file.append(bytesOf(array))[0];
    this.#runs.push({
      positions: {
        bytes: put(bytes),
        offsets: put(offsets),
        keys: put(keys),
        streams: put(streams),
      },
      firstRecords,
      firstBytes: firstRecords.map((record) => offsets[record]!),
    });
  }

  #read({ positions, firstRecords, firstBytes }: Run, start: number, end: number): Keyed {
    const [first, from] = [firstRecords[start]!, firstBytes[start]!];
    const count = firstRecords[end]! - first;
    const words = (position: number, length: number): ArrayBufferLike =>
      this.#file.read([position + first * 4, length * 4]).buffer;
    return {
      bytes: this.#file.read([positions.bytes + from, firstBytes[end]! - from]),
      offsets: new Int32Array(words(positions.offsets, count + 1)).map((offset) => offset - from),
      keys: new Uint32Array(words(positions.keys, count)),
      streams: new Int32Array(words(positions.streams, count)),
    };
  }
}
