// Reads ISO 8601 dates and times from their bytes, so that no string is made for each.
import type { Values } from '../columns/values.js';

/** `seconds` count from 1970 in UTC, and are NaN where the text is no time. */
export interface Instants {
  seconds: Float64Array;
  nanoseconds: Int32Array;
}

const [PLUS, COMMA, HYPHEN, POINT, COLON, SPACE, T, Z] = Buffer.from('+,-.: TZ');
const UTC = Buffer.from('UTC');
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
const DAYS_BEFORE_1970 = 719_162;

function daysSince1970(year: number, month: number, day: number): number {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const before = (own: number): number => DAYS_BEFORE_MONTH[own - 1]! + Number(isLeap && own > 2);
  if (!(day >= 1 && day <= before(month + 1) - before(month))) return NaN;
  const past = year - 1;
  const leapDays = Math.floor(past / 4) - Math.floor(past / 100) + Math.floor(past / 400);
  return past * 365 + leapDays + before(month) + day - 1 - DAYS_BEFORE_1970;
}

/** A part that is wrong gives NaN, which then spreads to the result. */
class TimeReader {
  /** Of the time that was read last. */
  nanoseconds = 0;
  readonly #bytes: Uint8Array;
  #at = 0;
  #end = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  read(start: number, end: number): number {
    const bytes = this.#bytes;
    [this.#at, this.#end, this.nanoseconds] = [start, end, 0];
    while (this.#take(SPACE));
    while (this.#end > this.#at && bytes[this.#end - 1] === SPACE) this.#end--;
    const isTimeOfDay = bytes[this.#at + 1] === COLON || bytes[this.#at + 2] === COLON;
    let seconds = isTimeOfDay ? 0 : this.#date() * 86_400;
    if (isTimeOfDay || this.#take(T) || this.#take(SPACE)) seconds += this.#time() - this.#zone();
    return this.#at === this.#end ? seconds : NaN;
  }

  #take(byte: number | undefined): boolean {
    if (this.#at >= this.#end || this.#bytes[this.#at] !== byte) return false;
    this.#at++;
    return true;
  }

  #hasDigit(): boolean {
    return this.#at < this.#end && (this.#bytes[this.#at]! - 48) >>> 0 < 10;
  }

  #digits(count: number): number {
    let number = 0;
    for (let done = 0; done < count; done++) {
      if (!this.#hasDigit()) return NaN;
      number = number * 10 + this.#bytes[this.#at++]! - 48;
    }
    return number;
  }

  /** The minutes or seconds after a colon or none, which are 0 where they are left out. */
  #sixtieths(most: number): number {
    const number = this.#take(COLON) || this.#hasDigit() ? this.#digits(2) : 0;
    return number <= most ? number : NaN;
  }

  #date(): number {
    const year = this.#digits(4);
    const hasHyphens = this.#take(HYPHEN);
    const month = this.#digits(2);
    if (hasHyphens && this.#at === this.#end) return daysSince1970(year, month, 1);
    return hasHyphens === this.#take(HYPHEN) ? daysSince1970(year, month, this.#digits(2)) : NaN;
  }

  #time(): number {
    const hours = this.#digits(this.#bytes[this.#at + 1] === COLON ? 1 : 2);
    const seconds = hours * 3600 + this.#sixtieths(59) * 60;
    const hasSeconds = this.#hasDigit() || this.#bytes[this.#at] === COLON;
    const total = seconds + this.#sixtieths(60);
    if (hasSeconds && (this.#take(POINT) || this.#take(COMMA)))
      for (let unit = 1e8; this.#hasDigit(); unit /= 10)
        this.nanoseconds += Math.floor(unit) * this.#digits(1);
    return total <= 86_400 ? total : NaN;
  }

  /** The seconds by which the time is ahead of UTC. */
  #zone(): number {
    this.#take(SPACE);
    if (this.#at === this.#end || this.#take(Z)) return 0;
    const sign = this.#take(PLUS) ? 1 : this.#take(HYPHEN) ? -1 : 0;
    if (sign === 0) return UTC.every((byte) => this.#take(byte)) ? 0 : NaN;
    const hours = this.#digits(2);
    return hours < 24 ? sign * (hours * 3600 + this.#sixtieths(59) * 60) : NaN;
  }
}

/** A time without a zone is UTC, and a time of day alone is on the first day of 1970. */
export function readInstants({ data, offsets, length }: Values): Instants {
  const [seconds, nanoseconds] = [new Float64Array(length), new Int32Array(length)];
  const reader = new TimeReader(data);
  for (let at = 0; at < length; at++) {
    seconds[at] = reader.read(offsets![at]!, offsets![at + 1]!);
    nanoseconds[at] = reader.nanoseconds;
  }
  return { seconds, nanoseconds };
}

/** One time, or undefined if the text is none. */
export function instantOf(text: string): { seconds: number; nanoseconds: number } | undefined {
  const bytes = Buffer.from(text);
  const reader = new TimeReader(bytes);
  const seconds = reader.read(0, bytes.length);
  return Number.isNaN(seconds) ? undefined : { seconds, nanoseconds: reader.nanoseconds };
}
