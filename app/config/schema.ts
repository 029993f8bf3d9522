// The one schema behind pipeline.yaml, the flags and the library's settings.
import * as z from 'zod';
import { DTYPES, type Dtype } from '../columns/dtype.js';
import { UsageError } from '../errors.js';
import { transformSchema, type Transform } from './transforms.js';

export const STRATEGIES = ['pad', 'bucket', 'ragged'] as const;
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

export type ByName<Value> = Record<string, Value> | ReadonlyMap<string, Value>;

/** A setting for every column, for named ones, or for both. */
export interface PerColumn<Value> {
  all?: Value;
  named: Map<string, Value>;
}

function isPlainObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// Maps, because a column may have any name: `__proto__`, or digits that an object would reorder.
function byName<Value extends z.ZodType>(
  value: Value,
  key = z.string(),
): z.ZodType<Map<string, z.output<Value>>, ByName<z.input<Value>>> {
  return z.preprocess(
    (input: ByName<z.input<Value>>) =>
      isPlainObject(input) && !(input instanceof Map) ? new Map(Object.entries(input)) : input,
    z.map(key, value, 'expected a mapping from names to values'),
  );
}

type PerColumnInput<Value> = Value | ByName<Value> | readonly (Value | ByName<Value>)[];

function perColumn<Value extends z.ZodType>(
  value: Value,
): z.ZodType<PerColumn<z.output<Value>>, PerColumnInput<z.input<Value>>> {
  return z.preprocess(
    (input: PerColumnInput<z.input<Value>>) => {
      const items: unknown[] = [input].flat();
      const named = items
        .filter(isPlainObject)
        .flatMap((item) => (item instanceof Map ? [...item] : Object.entries(item)));
      const all = items.filter((item) => !isPlainObject(item));
      return { all: all.length > 1 ? all : all[0], named: new Map(named) };
    },
    z.object({ all: value.optional(), named: z.map(z.string(), value) }),
  );
}

function oneOrMore<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item> | readonly z.input<Item>[]> {
  return z.preprocess(
    (input: z.input<Item> | readonly z.input<Item>[]) => [input].flat(),
    z.array(item),
  );
}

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

const padValue = z
  .union(
    [z.string(), z.custom<number>((value) => typeof value === 'number'), z.bigint(), z.boolean()],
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

const schema = z.strictObject({
  sources: paths.default([]),
  output: z.string().min(1).optional(),

  format: z.enum(FORMATS).optional(),
  delimiter: z
    .string()
    .regex(/^[\t !#-~]$/, 'expected one ASCII character')
    .optional(),
  header: z.boolean().optional(),
  quotes: z.boolean().optional(),
  columns: oneOrMore(z.string()).optional(),
  dtype: byName(z.enum(DTYPES)).default(() => new Map<string, Dtype>()),
  detected: oneOrMore(z.string()).default([]),
  verbatim: oneOrMore(z.string()).default([]),
  shape: byName(shapeSetting).default(() => new Map<string, ShapeSetting>()),
  transform: byName(oneOrMore(transformSchema)).default(() => new Map<string, Transform[]>()),
  axes: byName(z.array(z.union([z.int().min(0), z.enum(['ragged', 'jagged'])]))).optional(),
  badRows: z.enum(['error', 'skip']).default('error'),
  nulls: z.enum(['error', 'fill', 'drop']).default('error'),
  valid: oneOrMore(z.string()).default([]),

  strategy: z.enum(STRATEGIES).optional(),
  length: perColumn(lengths).prefault([]),
  overflow: z.enum(['error', 'keep-start', 'keep-end', 'drop', 'split']).optional(),
  group: z.array(z.array(z.string()).min(2, 'a group has two columns or more')).optional(),
  padSide: z.enum(['right', 'left']).default('right'),
  padValue: perColumn(padValue).prefault([]),
  buckets: count.max(1024, 'expected at most 1024').optional(),
  widths: oneOrMore(width)
    .transform((widths) => [...new Set(widths)].toSorted((a, b) => a - b))
    .refine((widths) => widths.length >= 1 && widths.length <= 1024, 'expected 1 to 1024 widths')
    .optional(),
  otherWidths: byName(z.array(width)).optional(),
  multipleOf: width.default(1),
  bucketBy: z.string().optional(),

  split: byName(
    z.union([share, paths], 'expected a share above 0 and up to 1, or paths'),
    splitName,
  ).default(() => new Map<string, number | string[]>()),
  splitByName: z.boolean().default(true),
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
export type Settings = z.input<typeof schema>;
/** Settings, checked and with their defaults. */
export type Config = z.output<typeof schema>;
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
  return (config.buckets ?? config.widths ?? config.bucketBy) !== undefined;
}

/** The strategy that a config asks for. Buckets or widths alone are enough to ask for `bucket`. */
export function strategyOf(config: Config): Strategy {
  return config.strategy ?? (hasBucketSettings(config) ? 'bucket' : 'pad');
}

function contradiction(config: Config): string | undefined {
  const { strategy = 'bucket', widths, multipleOf } = config;
  const total = splitShares(config).reduce((sum, [, part]) => sum + part, 0);
  const stray = widths?.find((given) => given % multipleOf !== 0);
  if (total > 0 && Math.abs(total - 1) > 1e-6) {
    return `split: the shares add up to ${Number(total.toFixed(6))}. Make them add up to 1.`;
  }
  if (strategy !== 'bucket' && hasBucketSettings(config)) {
    return `buckets, widths and bucket-by do nothing under ${strategy}. Choose --strategy bucket.`;
  }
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
  const { data, error } = schema.safeParse(settings);
  if (error) {
    const issue = error.issues[0]!;
    if (issue.code === 'unrecognized_keys' && issue.path.length === 0) {
      const known = Object.keys(schema.shape).map(flagName).join(', ');
      throw new UsageError(
        `${prefix}${flagName(issue.keys[0]!)} is no setting. There are: ${known}.`,
      );
    }
    const name = issue.path.length > 1 && issue.path.at(-1) !== 'all' ? issue.path.at(-1) : '';
    const key = [flagName(String(issue.path[0])), typeof name === 'string' ? name : ''];
    throw new UsageError(`${prefix}${key.join(' ').trim()}: ${issue.message}.`);
  }
  const problem = contradiction(data);
  if (problem) throw new UsageError(prefix + problem);
  return data;
}
