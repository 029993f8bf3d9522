import { DataError, UsageError } from '../base/errors.js';
import { quoted, shellWord } from '../base/wording.js';
import { integerRange, isFloat, isText, type Dtype } from '../columns/dtype.js';
import type { Config } from '../config/schema.js';
import type { PadValue } from './types.js';

const BOOLS = new Map([
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);
/** The magnitudes at or below which a float rounds to 0, and at or above which it overflows. */
const FLOAT_LIMITS: Partial<Record<Dtype, [number, number]>> = {
  float16: [2 ** -25, 65520],
  float32: [2 ** -150, 2 ** 128 - 2 ** 103],
};

function toNumber(text: string): number | undefined {
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) return Number(text);
  if (/^[-+]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  return /^nan$/i.test(text) ? NaN : undefined;
}

/** Parses `text` as a value of `dtype`. Returns undefined if it is not one. */
export function toPadValue(text: string, dtype: Dtype): PadValue | undefined {
  if (isText(dtype)) return text;
  if (dtype === 'bool') return BOOLS.get(text.toLowerCase());
  const number = toNumber(text);
  if (number === undefined) return undefined;
  if (isFloat(dtype)) {
    if (!Number.isFinite(number)) return /\d/.test(text) ? undefined : String(number);
    if (number === 0) return Object.is(number, -0) ? '-0.0' : 0;
    const [least, most] = FLOAT_LIMITS[dtype] ?? [0, Infinity];
    return Math.abs(number) > least && Math.abs(number) < most ? number : undefined;
  }
  if (!/^[-+]?\d+$/.test(text) && !Number.isSafeInteger(number)) return undefined;
  const integer = BigInt(Number.isSafeInteger(number) ? number : text);
  const [min, max] = integerRange(dtype);
  if (integer < min || integer > max) return undefined;
  return Number.isSafeInteger(number) ? Number(integer) : String(integer);
}

interface PadNeeds {
  name: string;
  dtype: Dtype;
  padded: boolean;
  /** Its pad value unless one is given. */
  usual?: PadValue;
  /** Why it has no such value, so that one must be given. */
  conflict?: string;
}

/**
 * Each column's pad value. One given for all columns goes to the numbers if it is a number, and
 * otherwise to the strings, so that `--pad-value -100` leaves words alone.
 */
export function choosePadValues(
  columns: readonly PadNeeds[],
  { all, named }: Config['padValue'],
): PadValue[] {
  const open = columns.filter(({ name, padded }) => padded && !named.has(name));
  const classOf = (dtype: Dtype): string =>
    isText(dtype) ? 'text' : dtype === 'bool' ? dtype : 'number';
  const own =
    all === undefined
      ? []
      : [
          ...(toNumber(all) === undefined ? [] : ['number']),
          ...(BOOLS.has(all.toLowerCase()) ? ['bool'] : []),
          'text',
        ];
  const target = own.find((kind) => open.some(({ dtype }) => classOf(dtype) === kind));
  return columns.map(({ name, dtype, padded, usual, conflict }) => {
    const shared = padded && (target === undefined || target === classOf(dtype)) ? all : undefined;
    if (conflict && padded && (named.get(name) ?? shared) === undefined)
      throw new DataError(
        `${conflict} If they hold the same kind of values, choose one with --pad-value ${shellWord(`${name}=V`)}.`,
      );
    const text = named.get(name) ?? shared ?? usual?.toString() ?? (isText(dtype) ? '' : '0');
    const value = toPadValue(text, dtype);
    if (value !== undefined) return value;
    const forget = { setting: 'padValue', column: named.has(name) ? name : undefined } as const;
    throw new UsageError(
      `The pad value ${quoted(text)} does not fit ${quoted(name)}, which is ${dtype}. Give it one ` +
        `that does, with --pad-value ${shellWord(`${name}=V`)}, or change its --dtype.`,
      { fixes: [{ label: 'Reset that pad value', change: {}, forget }] },
    );
  });
}
