// The one schema behind pipeline.yaml, the flags and the library's settings.
import * as z from 'zod';
import { UsageError } from '../base/errors.js';
import { DTYPES, type Dtype } from '../columns/dtype.js';
import { byName, oneOrMore, perColumn, writtenAs } from './forms.js';
import { transformSchema, type Transform } from './transforms.js';

export const STRATEGIES = ['pad', 'bucket', 'ragged', 'pack'] as const;
// prettier-ignore
export const FORMATS = [
  'jsonl', 'json', 'json-columns', 'json-example', 'json-index', 'json-tuples', 'json-lists',
  'csv', 'tsv', 'csv-lists', 'parquet', 'tfrecord', 'tfds', 'hemline', 'arrow',
  'numpy-rows', 'numpy-example', 'audio', 'text', 'python',
] as const;

/** The longest that any axis can be padded to. */
export const MAX_WIDTH = 2 ** 27;

/** The one column of a `length,count` file. It varies by definition, even with one length. */
export const HISTOGRAM_COLUMN = 'sequence';
export const HISTOGRAM_AXES = new Map([[HISTOGRAM_COLUMN, ['ragged' as const]]]);

const count = z.int('expected a whole number').min(1, 'expected 1 or more');
const width = count.max(MAX_WIDTH, `expected at most ${MAX_WIDTH}`);

/** The length of one axis. */
export type Length = 'max' | number | { percentile: number };

const LENGTH_HELP = `expected max, a number from 1 to ${MAX_WIDTH}, a percentile such as p99, or one for each axis as in 20x20`;
const lengths = z.union([z.number(), z.string()], LENGTH_HELP).transform((input, context) =>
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

const anyNumber = writtenAs(
  z.custom<number>((value) => typeof value === 'number'),
  z.number(),
);
const padValue = z
  .union(
    [z.string(), anyNumber, writtenAs(z.bigint(), z.int()), z.boolean()],
    'expected one string, number or bool',
  )
  .transform((value) => (Object.is(value, -0) ? '-0.0' : String(value)));

export type ShardSize = { records: number } | { bytes: number };

const UNITS: Record<string, number> = { b: 0, kb: 1, mb: 2, gb: 3, kib: 1, mib: 2, gib: 3 };
const shardSize = z.union([z.number(), z.string()]).transform((input, context): ShardSize => {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/.exec(`${input}`.toLowerCase()) ?? [];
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

/** The lengths, with null for the one that follows from the size; or the column that holds them. */
export type ShapeSetting = (number | null)[] | { column: string };

const SHAPE_HELP = 'expected lengths such as ?x128, with at most one ?, or @COLUMN';
const shapeSetting = z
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

const splitName = z
  .string()
  .regex(/^(?!all$)\w+$/, 'a split is named with letters, digits and _, and not "all"');
const paths = oneOrMore(z.string().min(1));
const share = z.number().refine((part) => part > 0 && part <= 1, 'expected a share such as 0.9');

const AMOUNT_HELP = 'expected a count, or a share such as 2%';
/** A count, or a share as its text. */
const amount = z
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

const unpadRule = z
  .string()
  .regex(
    /^(mask|like|(left-)?(length|value)):/,
    'expected mask:COL, length:COL, value:V, like:COL, left-length:COL or left-value:V',
  );

export const configSchema = z.strictObject({
  sources: paths.default([]),
  output: z.string().min(1).optional(),

  format: z.enum(FORMATS).optional(),
  delimiter: z
    .string()
    .regex(/^[\t !#-~]$/, 'expected one ASCII character')
    .optional(),
  header: z.boolean().optional(),
  quotes: z.boolean().optional(),
  decimal: z.enum(['point', 'comma']).optional(),
  columns: oneOrMore(z.string()).optional(),
  dtype: byName(z.enum(DTYPES)).default(() => new Map<string, Dtype>()),
  detected: oneOrMore(z.string()).default([]),
  verbatim: oneOrMore(z.string()).default([]),
  shape: byName(shapeSetting).default(() => new Map<string, ShapeSetting>()),
  unpad: z.boolean().default(false),
  unpadBy: byName(unpadRule).default(() => new Map<string, string>()),
  unpadValue: byName(padValue).default(() => new Map<string, string>()),
  transform: byName(oneOrMore(transformSchema)).default(() => new Map<string, Transform[]>()),
  axes: byName(z.array(z.union([z.int().min(0), z.enum(['ragged', 'jagged'])]))).optional(),
  badRows: z.enum(['error', 'skip']).default('error'),
  nulls: z.enum(['error', 'fill', 'drop']).default('error'),
  valid: oneOrMore(z.string()).default([]),

  strategy: z.enum(STRATEGIES).optional(),
  length: perColumn(lengths).prefault([]),
  overflow: z.enum(['error', 'keep-start', 'keep-end', 'drop', 'split']).optional(),
  overlap: z.int('expected a whole number').min(0).max(MAX_WIDTH).default(0),
  group: z.array(z.array(z.string()).min(2, 'a group has two columns or more')).optional(),
  padSide: z.enum(['right', 'left']).default('right'),
  padValue: perColumn(padValue).prefault([]),
  buckets: count.max(1024, 'expected at most 1024').optional(),
  widths: oneOrMore(width)
    .transform((widths) => widths.toSorted((a, b) => a - b))
    .refine((widths) => widths.length >= 1 && widths.length <= 1024, 'expected 1 to 1024 widths')
    .optional(),
  otherWidths: byName(z.array(width)).optional(),
  multipleOf: width.default(1),
  bucketBy: z.string().optional(),
  bucketCost: z.enum(['cells', 'attention']).default('cells'),
  maxSegments: count.max(MAX_WIDTH).optional(),
  segmentSlots: count.max(MAX_WIDTH).optional(),
  store: z.enum(['padded', 'compact']).default('padded'),

  label: z.string().optional(),
  maxRowsLost: amount.optional(),
  maxValuesLost: amount.optional(),
  maxPadding: amount.optional(),

  split: byName(
    z.union([share, paths], 'expected a share above 0 and up to 1, or paths'),
    splitName,
  ).default(() => new Map<string, number | string[]>()),
  splitByName: z.boolean().default(true),
  stratify: z.string().optional(),
  keepTogether: z.string().optional(),
  shuffle: z.boolean().default(false),
  seed: z
    .int()
    .min(0)
    .max(2 ** 32 - 1)
    .default(0),
  name: z
    .string()
    .regex(/^\w[\w.-]{0,99}$/, 'expected up to 100 letters, digits, _, . and -')
    .optional(),
  shardSize: shardSize.prefault('128MB'),
  compression: z.enum(['none', 'gzip', 'zlib']).default('none'),

  engine: z.enum(['auto', 'native', 'tensorflow']).default('auto'),
  device: z
    .string()
    .regex(/^(auto|cpu|gpu:\d+)$/, 'expected auto, cpu or gpu:N')
    .default('auto'),
  threads: count.max(1024).optional(),
  overwrite: z.boolean().default(false),
});

/** What a caller writes. Each key is a flag's name in camel case. */
export type Settings = z.input<typeof configSchema>;
/** Settings, checked and with their defaults. */
export type Config = z.output<typeof configSchema>;
export type Strategy = (typeof STRATEGIES)[number];
export type Overflow = NonNullable<Config['overflow']>;
export type Format = (typeof FORMATS)[number];

/** `padSide` as flags and YAML spell it: `pad-side`. */
export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** The splits that take a share of the training rows. */
export function splitShares({ split }: Config): [name: string, share: number][] {
  return [...split].filter((entry): entry is [string, number] => typeof entry[1] === 'number');
}

function hasBucketSettings(config: Config): boolean {
  return (
    (config.buckets ?? config.widths ?? config.bucketBy) !== undefined ||
    config.bucketCost !== 'cells'
  );
}

/** The strategy that a config asks for. A setting of one strategy is enough to ask for it. */
export function strategyOf(config: Config): Strategy {
  if (config.strategy) return config.strategy;
  if (!hasBucketSettings(config)) return config.maxSegments ? 'pack' : 'pad';
  if (!config.maxSegments) return 'bucket';
  throw new UsageError(
    'max-segments is for packs, and the other settings are for buckets. Give one kind.',
  );
}

function contradiction(config: Config): string | undefined {
  const { strategy = 'bucket', widths, multipleOf } = config;
  const total = splitShares(config).reduce((sum, [, part]) => sum + part, 0);
  const stray = widths?.find((given) => given % multipleOf !== 0);
  if (total > 0 && Math.abs(total - 1) > 1e-6) {
    return `split: the shares add up to ${Number(total.toFixed(6))}. Make them add up to 1.`;
  }
  if (strategy !== 'bucket' && hasBucketSettings(config)) {
    return `buckets, widths, bucket-by and bucket-cost do nothing under ${strategy}. Choose --strategy bucket.`;
  }
  if (config.maxSegments && (config.strategy ?? 'pack') !== 'pack')
    return `max-segments does nothing under ${strategy}. Choose --strategy pack.`;
  if (config.overlap > 0 && (config.overflow ?? 'split') !== 'split')
    return `overlap does nothing with --overflow ${config.overflow}. Choose --overflow split.`;
  if (widths && config.buckets !== undefined) return 'Give buckets or widths, not both.';
  if (stray)
    return `widths: ${stray} is not a multiple of ${multipleOf}. Change it or multiple-of.`;
  if ([...(config.otherWidths?.values() ?? [])].some((row) => row.length !== widths?.length)) {
    return 'other-widths: each list needs a width for each of widths. Mend or remove the key.';
  }
  if (config.engine === 'native' && config.device.startsWith('gpu')) {
    return 'The native engine uses no GPU. Choose --engine tensorflow, or leave out --device.';
  }
  return undefined;
}

/** Checks settings. `where` names their file in a message. */
export function parseConfig(settings: Settings, where?: string): Config {
  const prefix = where === undefined ? '' : `${where}: `;
  const { data, error } = configSchema.safeParse(settings);
  if (error) {
    const issue = error.issues[0]!;
    if (issue.code === 'unrecognized_keys' && issue.path.length === 0) {
      const known = Object.keys(configSchema.shape).map(flagName).join(', ');
      throw new UsageError(
        `${prefix}${flagName(issue.keys[0]!)} is no setting. There are: ${known}.`,
      );
    }
    const name = issue.path.length > 1 && issue.path.at(-1) !== 'all' ? issue.path.at(-1) : '';
    const key = [flagName(String(issue.path[0])), typeof name === 'string' ? name : ''];
    throw new UsageError(`${prefix}${key.join(' ').trim()}: ${issue.message}.`);
  }
  // Buckets of one width differ only where other-widths tells them apart.
  if (data.widths && !data.otherWidths) data.widths = [...new Set(data.widths)];
  const problem = contradiction(data);
  if (problem) throw new UsageError(prefix + problem);
  return data;
}

export function hasPercentile({ all = [], named }: Config['length']): boolean {
  return [all, ...named.values()].flat().some((length) => typeof length === 'object');
}

export function shapeSettings({ shape }: Pick<Config, 'shape'>): Map<string, string> {
  return new Map([...shape].map(([name, own]) => [name, shapeSettingText(own)]));
}
