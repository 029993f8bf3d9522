// A hash table in memory that numbers byte strings in the order in which it first sees them.
import { countOf, type Pieces } from '../values/pieces.js';

/** The memory for each key beside its bytes: two to four slots, its hash and its end. */
const INDEX_BYTES = 24;

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at]!, 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

function grown<Items extends Uint8Array | Int32Array>(items: Items, least: number): Items {
  if (least <= items.length) return items;
  const larger = new (items.constructor as new (length: number) => Items)(least * 2);
  larger.set(items);
  return larger;
}

export class KeyTable {
  count = 0;
  /** Each holds a key's number plus 1, or 0 if it is free. */
  #slots = new Int32Array(2 ** 10);
  #hashes = new Int32Array(1);
  #offsets = new Int32Array(2);
  #bytes = new Uint8Array(64);
  #nullNumber = -1;

  get sizeBytes(): number {
    return this.#offsets[this.count]! + this.count * INDEX_BYTES;
  }

  /** The number of each key. Those that `valid` marks as null are all one key, unlike any other. */
  numbersOf(keys: Pieces, valid?: Uint8Array): Int32Array {
    const { bytes, offsets } = keys;
    const numbers = new Int32Array(countOf(keys));
    for (let row = 0; row < numbers.length; row++) {
      if (valid?.[row] !== 0) numbers[row] = this.#find(bytes, offsets[row]!, offsets[row + 1]!);
      else {
        if (this.#nullNumber < 0) this.#nullNumber = this.#add(bytes.subarray(0, 0), 0);
        numbers[row] = this.#nullNumber;
      }
    }
    return numbers;
  }

  #find(bytes: Uint8Array, start: number, end: number): number {
    const hash = hashOf(bytes, start, end);
    const slots = this.#slots;
    let slot = hash & (slots.length - 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const number = slots[slot]! - 1;
      if (this.#hashes[number] === hash && this.#equals(number, bytes, start, end)) return number;
    }
    const number = this.#add(bytes.subarray(start, end), hash);
    slots[slot] = number + 1;
    if (this.count * 2 > slots.length) this.#rehash();
    return number;
  }

  #equals(number: number, bytes: Uint8Array, start: number, end: number): boolean {
    const own = this.#bytes;
    let at = this.#offsets[number]!;
    if (this.#offsets[number + 1]! - at !== end - start) return false;
    for (let other = start; other < end; other++) if (own[at++] !== bytes[other]) return false;
    return true;
  }

  #add(key: Uint8Array, hash: number): number {
    const number = this.count++;
    const start = this.#offsets[number]!;
    (this.#bytes = grown(this.#bytes, start + key.length)).set(key, start);
    (this.#offsets = grown(this.#offsets, number + 2))[number + 1] = start + key.length;
    (this.#hashes = grown(this.#hashes, number + 1))[number] = hash;
    return number;
  }

  #rehash(): void {
    const slots = (this.#slots = new Int32Array(this.#slots.length * 2));
    for (let number = 0; number < this.count; number++) {
      if (number === this.#nullNumber) continue;
      let slot = this.#hashes[number]! & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = number + 1;
    }
  }
}
