// An external merge sort of byte strings, which are compared whole. A caller starts each string
// with its key, then adds a row number that makes the string unique, and then any payload.
import { countLeading } from '../base/lists.js';
import { bytesOf } from '../columns/values.js';
import { differences, runningSums } from '../columns/vectors.js';
import { native } from '../system/native.js';
import { TempFile, type Extent } from '../system/temp-file.js';
import { concatPieces, countOf, pickPieces, sizeOf, type Pieces } from '../values/pieces.js';

const RUN_BYTES = 2 ** 24;
/** The memory that sorting needs for each string, in addition to its bytes. */
const INDEX_BYTES = 32;
/** More runs than this are merged in several passes, so that memory does not grow with the data. */
const MOST_OPEN_RUNS = 64;

/** Sorted strings on disk, in blocks that are read back one at a time. */
type Run = { bytes: Extent; sizes: Extent }[];

function sortPieces(parts: readonly Pieces[]): Pieces {
  const all = concatPieces(parts);
  return pickPieces(all, native().orderPieces(all.bytes, all.offsets));
}

function slice({ bytes, offsets }: Pieces, start: number, end = offsets.length - 1): Pieces {
  return { bytes, offsets: offsets.subarray(start, end + 1) };
}

function pieceAt({ bytes, offsets }: Pieces, index: number): Buffer {
  return bytes.subarray(offsets[index], offsets[index + 1]);
}

/** How many of some sorted strings are at most `bound`. */
function countUpTo(pieces: Pieces, bound: Buffer): number {
  return countLeading(countOf(pieces), (at) => pieceAt(pieces, at).compare(bound) <= 0);
}

export class KeySorter {
  readonly #file = new TempFile();
  readonly #runs: Run[] = [];
  readonly #runBytes: number;
  readonly #blockBytes: number;
  #held: Pieces[] = [];
  #heldBytes = 0;

  constructor(runBytes = RUN_BYTES) {
    this.#runBytes = runBytes;
    this.#blockBytes = runBytes / MOST_OPEN_RUNS / 2;
  }

  /** The strings must stay unchanged from now on. */
  add(pieces: Pieces): void {
    this.#held.push(pieces);
    this.#heldBytes += sizeOf(pieces) + countOf(pieces) * INDEX_BYTES;
    if (this.#heldBytes >= this.#runBytes) this.#writeHeld();
  }

  /** All the strings, in rising order, some at a time. */
  *sorted(): Generator<Pieces> {
    if (this.#runs.length === 0) {
      yield sortPieces(this.#held.splice(0));
      return;
    }
    this.#writeHeld();
    while (this.#runs.length > MOST_OPEN_RUNS)
      this.#runs.push(this.#writeRun(this.#merge(this.#runs.splice(0, MOST_OPEN_RUNS))));
    yield* this.#merge(this.#runs);
  }

  close(): void {
    this.#file.close();
  }

  #writeHeld(): void {
    this.#runs.push(this.#writeRun([sortPieces(this.#held)]));
    [this.#held, this.#heldBytes] = [[], 0];
  }

  #writeRun(sorted: Iterable<Pieces>): Run {
    const run: Run = [];
    for (const { bytes, offsets } of sorted) {
      for (let start = 0, end = 0; start < offsets.length - 1; start = end) {
        while (end < offsets.length - 1 && offsets[end]! - offsets[start]! < this.#blockBytes)
          end++;
        run.push({
          bytes: this.#file.append(bytes.subarray(offsets[start], offsets[end])),
          sizes: this.#file.append(bytesOf(differences(offsets.subarray(start, end + 1)))),
        });
      }
    }
    return run;
  }

  /**
   * Each round holds some strings of every run. Nothing that is still on disk can come before the
   * least of the runs' last strings, so all the strings up to that one are sorted and given out.
   */
  *#merge(runs: readonly Run[]): Generator<Pieces> {
    let readers = runs.map((run) => ({ run, nextBlock: 0, held: concatPieces([]) }));
    for (;;) {
      for (const reader of readers) {
        if (sizeOf(reader.held) >= this.#blockBytes || reader.nextBlock === reader.run.length)
          continue;
        const { bytes, sizes } = reader.run[reader.nextBlock++]!;
        const offsets = runningSums(new Int32Array(this.#file.read(sizes).buffer));
        reader.held = concatPieces([reader.held, { bytes: this.#file.read(bytes), offsets }]);
      }
      readers = readers.filter(({ held }) => countOf(held) > 0);
      if (readers.length === 0) return;
      const bound = readers
        .map(({ held }) => pieceAt(held, countOf(held) - 1))
        .reduce((least, own) => (own.compare(least) < 0 ? own : least));
      const ready = readers.map((reader) => {
        const { held } = reader;
        const count = countUpTo(held, bound);
        reader.held = slice(held, count);
        return slice(held, 0, count);
      });
      yield sortPieces(ready);
    }
  }
}
