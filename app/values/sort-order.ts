// Sorts rows by numbers or times, exactly. Each value becomes 32-bit words that sort as it does, and
// a radix sort takes those from the least significant on.
import { isFloat, sizeBytes } from '../columns/dtype.js';
import type { Values } from '../columns/values.js';
import { countUp } from '../columns/vectors.js';
import { castValues, numbersOf } from './cast.js';
import { readInstants } from './iso-time.js';

const SIGN = 1 << 31;
const DIGIT_BITS = 11;

/** The high and the low word of each 64-bit value. */
function halvesOf(data: Uint8Array): [high: Uint32Array, low: Uint32Array] {
  const { buffer, byteOffset } = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  const words = new Uint32Array(buffer, byteOffset, data.length / 4);
  const [high, low] = [new Uint32Array(words.length / 2), new Uint32Array(words.length / 2)];
  for (let at = 0; at < high.length; at++) {
    low[at] = words[2 * at]!;
    high[at] = words[2 * at + 1]!;
  }
  return [high, low];
}

function flipSigns(words: Uint32Array): Uint32Array {
  for (let at = 0; at < words.length; at++) words[at]! ^= SIGN;
  return words;
}

function floatWords(values: Values): Uint32Array[] {
  const [high, low] = halvesOf(castValues(values, 'float64').data);
  for (let at = 0; at < high.length; at++) {
    // The bits of a negative float grow as it falls. -0 sorts as 0.
    const isNegative = high[at]! > 2 ** 31 || (high[at] === 2 ** 31 && low[at] !== 0);
    high[at] = isNegative ? ~high[at]! : high[at]! | SIGN;
    if (isNegative) low[at] = ~low[at]!;
  }
  return [high, low];
}

/** The words of each value, the most significant first. Text must be ISO 8601 times. */
export function sortWords(values: Values): Uint32Array[] {
  const { dtype, length } = values;
  if (values.offsets) {
    const { seconds, nanoseconds } = readInstants(values);
    const whole = { dtype: 'float64' as const, length, data: new Uint8Array(seconds.buffer) };
    return [...sortWords(castValues(whole, 'int64')), new Uint32Array(nanoseconds.buffer)];
  }
  if (isFloat(dtype)) return floatWords(values);
  if (dtype === 'int32' || sizeBytes(dtype) < 4)
    return [flipSigns(new Uint32Array(numbersOf(values, 'int32')))];
  const [high, low] = halvesOf((dtype === 'uint64' ? values : castValues(values, 'int64')).data);
  return [dtype === 'uint64' ? high : flipSigns(high), low];
}

function rangeOf(words: Uint32Array): { least: number; bits: number } {
  let [least, most] = [2 ** 32, 0];
  for (let at = 0; at < words.length; at++) {
    if (words[at]! < least) least = words[at]!;
    if (words[at]! > most) most = words[at]!;
  }
  return { least, bits: 32 - Math.clz32(most - least) };
}

function sortByDigit(
  words: Uint32Array,
  least: number,
  shift: number,
  order: Int32Array,
  sorted: Int32Array,
): void {
  const mask = (1 << DIGIT_BITS) - 1;
  const next = new Int32Array(mask + 2);
  for (let at = 0; at < words.length; at++) next[(((words[at]! - least) >>> shift) & mask) + 1]!++;
  for (let digit = 0; digit <= mask; digit++) next[digit + 1]! += next[digit]!;
  for (let at = 0; at < order.length; at++) {
    const row = order[at]!;
    sorted[next[((words[row]! - least) >>> shift) & mask]!++] = row;
  }
}

/** The rows' indices, sorted by their words. Equal rows keep their order. */
export function orderByWords(words: readonly Uint32Array[]): Int32Array {
  let order = countUp(words[0]!.length);
  let spare: Int32Array = new Int32Array(order.length);
  for (const own of words.toReversed()) {
    const { least, bits } = rangeOf(own);
    for (let shift = 0; shift < bits; shift += DIGIT_BITS) {
      sortByDigit(own, least, shift, order, spare);
      [order, spare] = [spare, order];
    }
  }
  return order;
}
