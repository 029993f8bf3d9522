// Assigns each sequence to a pack, following the planned patterns.
import { mix } from '../../profile/mix.js';
import type { Pattern } from './pattern.js';

/** The slots for sequences of one length in one split. The arrays have an entry per pattern. */
interface Slots {
  ends: number[];
  firstPacks: number[];
  perPack: number[];
  assigned: number;
  /** The slot of each sequence, by its turn. */
  slotOf?: (turn: number) => number;
}

const ROUNDS = 4;

/**
 * Makes a pseudo-random permutation of 0 to `count` - 1: a Feistel network, applied again until the
 * result is in range (cycle walking).
 */
function permutation(count: number, key: number): (index: number) => number {
  const side = Math.ceil(Math.sqrt(count));
  // Each round has only `side` inputs, so its results are worked out once.
  const rounds = new Int32Array(ROUNDS * side).map(
    (_, at) => mix(key + Math.floor(at / side), at % side) % side,
  );
  return (index) => {
    let at = index;
    do {
      let high = Math.floor(at / side);
      let low = at - high * side;
      for (let round = 0; round < ROUNDS; round++) {
        const next = high + rounds[round * side + low]!;
        high = low;
        low = next < side ? next : next - side;
      }
      at = high * side + low;
    } while (at >= count);
    return at;
  };
}

/**
 * Pack numbers run on across the splits. Sequences of the same length are assigned to that length's
 * slots in random order.
 */
export class PackAssigner {
  readonly #slots: Map<number, Slots>[];
  readonly #seed: number;

  constructor(splits: readonly Pattern[][], seed: number) {
    this.#seed = seed;
    let firstPack = 0;
    this.#slots = splits.map((patterns) => {
      const byLength = new Map<number, Slots>();
      for (const { packs, lengths } of patterns) {
        for (const [length, count] of lengths) {
          const slots = byLength.get(length) ?? {
            ends: [],
            firstPacks: [],
            perPack: [],
            assigned: 0,
          };
          byLength.set(length, slots);
          slots.ends.push((slots.ends.at(-1) ?? 0) + packs * count);
          slots.firstPacks.push(firstPack);
          slots.perPack.push(count);
        }
        firstPack += packs;
      }
      return byLength;
    });
  }

  /** The pack number of each sequence, as `next` gives it. */
  assign(splits: Int32Array, lengths: Int32Array | Float64Array): Float64Array {
    const packs = new Float64Array(lengths.length);
    for (let at = 0; at < packs.length; at++) packs[at] = this.next(splits[at]!, lengths[at]!);
    return packs;
  }

  /** The pack of the split's next sequence of this length. */
  next(split: number, length: number): number {
    const slots = this.#slots[split]!.get(length);
    if (!slots || slots.assigned === slots.ends.at(-1))
      throw new Error('A sequence has no slot in the plan');
    const { ends, firstPacks, perPack } = slots;
    slots.slotOf ??= permutation(ends.at(-1)!, mix(this.#seed, length));
    const slot = slots.slotOf(slots.assigned++);
    let [low, high] = [0, ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle]! <= slot) low = middle + 1;
      else high = middle;
    }
    return firstPacks[low]! + Math.floor((slot - (low > 0 ? ends[low - 1]! : 0)) / perPack[low]!);
  }
}

/**
 * The sort key that orders shuffled records and packs. The first 2^32 indices get distinct keys.
 */
export function shuffleKey(seed: number, index: number): number {
  return mix(seed ^ 0x5bd1e995, index);
}

/**
 * `count` shuffle keys, stored as int32. `indices` lists the indices, or is the first of a
 * consecutive range.
 */
export function shuffleKeys(
  seed: number,
  count: number,
  indices: Float64Array | number,
): Int32Array {
  const keys = new Int32Array(count);
  for (let at = 0; at < count; at++)
    keys[at] = shuffleKey(seed, typeof indices === 'number' ? indices + at : indices[at]!);
  return keys;
}
