/** Scrambles 32 bits, one to one. The multipliers are MurmurHash3's. */
export function scramble(bits: number): number {
  let x = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/** A 32-bit pseudo-random hash of `key` and a row number. */
export function mix(key: number, row: number): number {
  return (
    scramble(
      scramble(key + 0x9e3779b9 * (1 + Math.floor(row / 2 ** 32))) ^ scramble(row + 0x7f4a7c15),
    ) >>> 0
  );
}
