// Byte strings that lie end to end in one buffer, so that no object is made for each.
import { bytesOf } from '../columns/values.js';
import { countUp, differences, pick, runningSums, sum } from '../columns/vectors.js';
import { native } from '../system/native.js';

/** Piece p lies from offsets[p] to offsets[p + 1] of `bytes`. */
export interface Pieces {
  bytes: Buffer;
  offsets: Int32Array;
}

export function countOf({ offsets }: Pieces): number {
  return offsets.length - 1;
}

export function sizeOf({ offsets }: Pieces): number {
  return offsets.at(-1)! - offsets[0]!;
}

/** Views an array as pieces. `starts` are in items, each of which takes `itemBytes`. */
export function piecesOf(array: ArrayBufferView, starts: Int32Array, itemBytes: number): Pieces {
  return {
    bytes: Buffer.from(array.buffer, array.byteOffset, array.byteLength),
    offsets: itemBytes === 1 ? starts : starts.map((start) => start * itemBytes),
  };
}

/** A copy of the pieces at the indices in `order`, in memory of its own. An index may repeat. */
export function pickPieces({ bytes, offsets }: Pieces, order: Int32Array): Pieces {
  const picked = Buffer.allocUnsafeSlow(sum(pick(differences(offsets), order)));
  return { bytes: picked, offsets: native().gatherPieces(bytes, offsets, order, picked) };
}

/** The pieces of all the parts, one part after the other. */
export function concatPieces(parts: readonly Pieces[]): Pieces {
  const sizes = Buffer.concat(parts.map(({ offsets }) => bytesOf(differences(offsets))));
  return {
    bytes: Buffer.concat(
      parts.map(({ bytes, offsets }) => bytes.subarray(offsets[0], offsets.at(-1))),
    ),
    offsets: runningSums(new Int32Array(new Uint8Array(sizes).buffer)),
  };
}

/** Piece p of the result is piece p of every part, joined. The parts have equally many. */
export function zipPieces(parts: readonly Pieces[]): Pieces {
  const count = countOf(parts[0]!);
  const order = new Int32Array(count * parts.length);
  for (let piece = 0, at = 0; piece < count; piece++)
    for (let part = 0; part < parts.length; part++) order[at++] = part * count + piece;
  const { bytes, offsets } = pickPieces(concatPieces(parts), order);
  return { bytes, offsets: pick(offsets, countUp(count + 1, parts.length)) };
}
