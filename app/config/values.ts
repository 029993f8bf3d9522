// The kinds of value that settings take, and how each is written as text.
import * as z from 'zod';
import { oneOrMore, writtenAs } from './forms.js';

export const STRATEGIES = ['pad', 'bucket', 'ragged', 'pack'] as const;

/**
 * The rules that guess layouts and draw splits are versioned as editions, so that improving them
 * does not change what a saved pipeline writes. docs/cli.md lists the differences.
 */
export const LATEST_EDITION = 2;

// prettier-ignore
export const JSON_FORMATS = [
  'jsonl', 'json', 'json-columns', 'json-example', 'json-index', 'json-tuples', 'json-lists',
] as const;
// prettier-ignore
export const FORMATS = [
  ...JSON_FORMATS, 'csv', 'tsv', 'csv-lists', 'parquet', 'tfrecord', 'tfds', 'hemline', 'arrow',
  'numpy-rows', 'numpy-example', 'audio', 'text', 'python', 'fasta', 'xlsx', 'conll', 'parallel',
  'documents', 'images', 'coco', 'voc',
] as const;

/** Ends the last of a table's `names` where that column takes the rest of the line. */
export const REST_MARK = '...';

/** The longest that any axis can be padded to. */
export const MAX_WIDTH = 2 ** 27;
export const MOST_BUCKETS = 1024;

/** The only column of a `length,count` file. It is ragged even if the file has just one length. */
export const HISTOGRAM_COLUMN = 'sequence';
export const HISTOGRAM_AXES = new Map([[HISTOGRAM_COLUMN, ['ragged' as const]]]);

export const count = z.int('expected a whole number').min(1, 'expected 1 or more');
export const width = count.max(MAX_WIDTH, `expected at most ${MAX_WIDTH}`);

/** The length of one axis. */
export type Length = 'max' | number | { percentile: number };

const LENGTH_HELP = `expected max, a number from 1 to ${MAX_WIDTH}, a percentile such as p99, or one for each axis as in 20x20`;
export const lengths = z.union([z.number(), z.string()], LENGTH_HELP).transform((input, context) =>
  String(input)
    .split(/(?<!ma)x/)
    .map((part): Length => {
      if (part === 'max') return part;
      const number = Number(/^p?(\d+(\.\d+)?)$/.exec(part)?.[1]);
      if (part.startsWith('p') && number > 0 && number <= 100) return { percentile: number };
      if (/^\d+$/.test(part) && number >= 1 && number <= MAX_WIDTH) return number;
      context.issues.push({ code: 'custom', message: LENGTH_HELP, input });
      return z.NEVER;
    }),
);

/** Lengths as a user writes them: p99, or 20x20. */
export function lengthText(axes: readonly Length[]): string {
  return axes.map((axis) => (typeof axis === 'object' ? `p${axis.percentile}` : axis)).join('x');
}

export function writtenLength(axes: Length[]): string | number {
  return axes.length === 1 && typeof axes[0] === 'number' ? axes[0] : lengthText(axes);
}

const anyNumber = writtenAs(
  z.custom<number>((value) => typeof value === 'number'),
  z.number(),
);
export const padValue = z
  .union(
    [z.string(), anyNumber, writtenAs(z.bigint(), z.int()), z.boolean()],
    'expected one string, number or bool',
  )
  .transform((value) => (Object.is(value, -0) ? '-0.0' : String(value)));

export function writtenPadValue(text: string): string | number {
  return String(Number(text)) === text && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

export type ShardSize = { records: number } | { bytes: number };

const UNITS: Record<string, number> = { b: 0, kb: 1, mb: 2, gb: 3, kib: 1, mib: 2, gib: 3 };
export const shardSize = z
  .union([z.number(), z.string()])
  .transform((input, context): ShardSize => {
    const [, digits, unit = ''] =
      /^(\d+(?:\.\d+)?) ?([a-z]*)$/.exec(`${input}`.toLowerCase()) ?? [];
    const bytes = Math.round(Number(digits) * (unit.includes('i') ? 1024 : 1000) ** UNITS[unit]!);
    if (bytes >= 1) return { bytes };
    if (unit === '' && count.safeParse(Number(digits)).success) return { records: Number(digits) };
    const message = 'expected a number of records, or a size such as 200MB';
    context.issues.push({ code: 'custom', message, input });
    return z.NEVER;
  });

export function shardSizeText(size: ShardSize): string | number {
  if ('records' in size) return size.records;
  return size.bytes % 1e6 === 0 ? `${size.bytes / 1e6}MB` : `${size.bytes}B`;
}

/**
 * A shape, with null for the axis that is inferred from the number of values; or the column that
 * holds each row's shape.
 */
export type ShapeSetting = (number | null)[] | { column: string };

const SHAPE_HELP = 'expected lengths such as ?x128, with at most one ?, or @COLUMN';
export const shapeSetting = z
  .union([z.string(), z.number()], SHAPE_HELP)
  .transform((input, context): ShapeSetting => {
    const text = String(input);
    if (/^@./s.test(text)) return { column: text.slice(1) };
    const parts = text.split('x').map((part) => (/^(\?|-1)$/.test(part) ? null : Number(part)));
    const known = parts.filter((part) => part !== null);
    if (
      parts.length <= 16 &&
      parts.length - known.length <= 1 &&
      known.every((part) => width.safeParse(part).success)
    )
      return parts;
    context.issues.push({ code: 'custom', message: SHAPE_HELP, input });
    return z.NEVER;
  });

export function shapeSettingText(shape: ShapeSetting): string {
  return 'column' in shape ? `@${shape.column}` : shape.map((length) => length ?? '?').join('x');
}

export const splitName = z
  .string()
  .regex(/^(?!all$)\w+$/, 'a split is named with letters, digits and _, and not "all"');
export const paths = oneOrMore(z.string().min(1));
export const share = z
  .number()
  .refine((part) => part > 0 && part <= 1, 'expected a share such as 0.9');

const AMOUNT_HELP = 'expected a count, or a share such as 2%';
/** Parses a budget into a count, or into a percentage string such as `2%`. */
export const amount = z
  .union([z.number(), z.string()], AMOUNT_HELP)
  .transform((input, context): number | `${number}%` => {
    const [, digits, sign] = /^(\d*\.?\d+(?:e-\d+)?) ?(%?)$/.exec(String(input)) ?? [];
    const number = Number(digits);
    if (!sign && Number.isSafeInteger(number)) return number;
    const percent = sign ? number : Number((number * 100).toPrecision(12));
    if (percent <= 100) return `${percent}%`;
    context.issues.push({ code: 'custom', message: AMOUNT_HELP, input });
    return z.NEVER;
  });

export const unpadRule = z
  .string()
  .regex(
    /^(mask|like|(left-)?(length|value)):/,
    'expected mask:COL, length:COL, value:V, like:COL, left-length:COL or left-value:V',
  );

export type Strategy = (typeof STRATEGIES)[number];
export type Format = (typeof FORMATS)[number];
