/** A set of the numbers from 0 to before `size`, in one bit each. */
export class BitSet {
  readonly #bytes: Uint8Array;

  constructor(size: number) {
    this.#bytes = new Uint8Array(Math.ceil(size / 8));
  }

  has(number: number): boolean {
    return (this.#bytes[Math.floor(number / 8)]! & (1 << (number & 7))) !== 0;
  }

  /** Returns whether the number is new. */
  add(number: number): boolean {
    if (this.has(number)) return false;
    this.#bytes[Math.floor(number / 8)]! |= 1 << (number & 7);
    return true;
  }

  /** How many numbers are in both sets, which must be of one size. */
  countShared(other: BitSet): number {
    let count = 0;
    for (let at = 0; at < this.#bytes.length; at++)
      for (let bits = this.#bytes[at]! & other.#bytes[at]!; bits !== 0; bits &= bits - 1) count++;
    return count;
  }
}

/** A set that is given its numbers in rising order, and tells each one's place among them. */
export class RankedSet {
  count = 0;
  readonly #words: Int32Array;
  /** How many of the numbers come before each word's. */
  readonly #before: Int32Array;

  constructor(size: number) {
    this.#words = new Int32Array(Math.ceil(size / 32));
    this.#before = new Int32Array(this.#words.length);
  }

  add(number: number): void {
    if (this.#words[number >> 5] === 0) this.#before[number >> 5] = this.count;
    this.#words[number >> 5]! |= 1 << number;
    this.count++;
  }

  /** `number` must be in the set. */
  rankOf(number: number): number {
    let rank = this.#before[number >> 5]!;
    for (let bits = this.#words[number >> 5]! & ~(-1 << number); bits !== 0; bits &= bits - 1)
      rank++;
    return rank;
  }
}
