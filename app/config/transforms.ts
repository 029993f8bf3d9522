// The settings of each transform, and their short form, KIND[:ARG].
import * as z from 'zod';
import { plainObject, writtenAs } from './forms.js';
import { toNumber } from './settings/flag-syntax.js';

const positive = z.number().positive();
const rate = z.int().min(1000).max(768_000);

const side = z
  .int()
  .min(1)
  .max(2 ** 16)
  .optional();

const from = rate.optional().describe('the sample rate of a column of samples, in hertz');

const learned = z
  .union([z.string(), z.literal(false)])
  .optional()
  .describe(
    'a record of how the rows were split when the values were learned; if the split changes, they are learned again',
  );

/** Where a tokenizer is, and the checksums that a pipeline pins of its files. */
export const TOKENIZER_SETTINGS = {
  path: z
    .string('expected tokenize:PATH, with a tokenizer.json or a model’s name')
    .min(1)
    .describe("a tokenizer.json, its folder, or a model's name on the Hugging Face Hub"),
  revision: z
    .string()
    .regex(/^\w[\w.+-]*(\/\w[\w.+-]*)*$/, 'expected a branch, a tag or a commit hash')
    .optional()
    .describe('the branch, tag or commit hash of a model on the Hub; main by default'),
  sha256: z.string().optional().describe('the checksum that the tokenizer must have'),
  checksums: plainObject(z.record(z.string(), z.string()))
    .optional()
    .describe('the checksums of its other files, such as tokenizer_config.json'),
};

export type TokenizerSettings = z.output<z.ZodObject<typeof TOKENIZER_SETTINGS>>;

/** A step of the same kind has these settings too, beside its `column`. */
export const TRANSFORM_SETTINGS = {
  audio: {
    rate: rate.optional().describe('resample every clip to this rate, in hertz'),
    mono: z.boolean().optional().describe('average the channels'),
    from,
  },
  'log-mel': {
    rate: rate.optional().describe('the sample rate that clips are resampled to; 16000 by default'),
    from,
    window: positive
      .max(1000)
      .optional()
      .describe('the length of a window, in milliseconds; 25 by default'),
    hop: positive
      .max(1000)
      .optional()
      .describe('the time from one window to the next, in milliseconds; 10 by default'),
    bands: z.int().min(1).max(1024).optional().describe('the number of mel bands; 80 by default'),
    low: z.number().min(0).optional().describe('the lowest frequency, in hertz; 80 by default'),
    high: positive
      .optional()
      .describe('the highest frequency, in hertz; 47.5% of the rate by default'),
    power: z
      .literal([1, 2])
      .optional()
      .describe('the exponent of the magnitudes; 2 takes the power spectrum'),
  },
  image: {
    longest: side.describe('shrink each image until no side has more pixels than this'),
    height: side.describe('the height in pixels; without width, the image keeps its aspect ratio'),
    width: side.describe('the width in pixels; without height, the image keeps its aspect ratio'),
    gray: z.boolean().optional().describe('give one channel in place of three'),
    boxes: z
      .union([z.string(), z.literal(false)])
      .optional()
      .describe('the column of boxes to scale with the images; boxes by default'),
  },
  normalize: {
    mean: z.array(z.number()).min(1).optional().describe('the mean of each feature'),
    deviation: z
      .array(positive)
      .min(1)
      .optional()
      .describe('the standard deviation of each feature'),
    learned,
  },
  model: {
    path: z
      .string('expected model:PATH')
      .min(1)
      .describe("a SavedModel's folder, or a tfjs model.json"),
    signature: z
      .string()
      .optional()
      .describe('the signature of a SavedModel; serving_default by default'),
    output: z.string().optional().describe('the output to take, if the model has several'),
  },
  vocab: {
    path: z.string().min(1).optional().describe('a file of one value a line'),
    first: z
      .int()
      .min(0)
      .max(2 ** 30)
      .optional()
      .describe('the id of the first value'),
    unknown: z
      .union([z.literal('error'), z.int32()])
      .optional()
      .describe('the id of a value that the vocabulary lacks, or error to refuse it'),
    values: z
      .array(z.union([z.string(), z.number(), writtenAs(z.bigint(), z.int())]).transform(String))
      .optional()
      .describe('the values, in the order of their ids'),
    stored: z
      .string()
      .min(1)
      .optional()
      .describe('a JSON file that lists the values, in place of the setting values'),
    learned,
  },
  tokenize: {
    ...TOKENIZER_SETTINGS,
    eos: z.boolean().optional().describe('end each row with the end-of-text id'),
    aligned: z
      .array(z.string())
      .optional()
      .describe('the columns with a tag for each word; detected by default'),
  },
};

function schemaOf<Kind extends keyof typeof TRANSFORM_SETTINGS>(kind: Kind) {
  return z.strictObject({ kind: z.literal(kind), ...TRANSFORM_SETTINGS[kind] });
}

const SCHEMAS = [
  schemaOf('audio'),
  schemaOf('log-mel'),
  schemaOf('normalize'),
  schemaOf('model'),
  schemaOf('vocab'),
  schemaOf('tokenize'),
  schemaOf('image'),
] as const;

export const TRANSFORM_KINDS = SCHEMAS.map(({ shape }) => shape.kind.value);
const union = z.discriminatedUnion(
  'kind',
  SCHEMAS,
  `expected one of ${TRANSFORM_KINDS.join(', ')}. For several, give each by itself, in order`,
);

export type Transform = z.output<typeof union>;
/** The settings of a transform or a step of one kind. */
export type SettingsOf<Kind extends Transform['kind']> = Omit<
  Extract<Transform, { kind: Kind }>,
  'kind'
>;
/** As in `log-mel:bands=40` or `tokenize:gpt2`, or with all its settings. */
export type TransformSetting = string | z.input<typeof union>;

const TAKE_A_PATH = ['model', 'vocab', 'tokenize'];

function fromText(text: string): object {
  const [, kind = '', argument] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
  if (argument === undefined) return { kind };
  if (TAKE_A_PATH.includes(kind)) return { kind, path: argument };
  const entries = argument.split(',').map((part) => {
    const [key = '', value] = part.trim().split('=');
    if (value !== undefined) return [key, toNumber(value)];
    return /^\d+$/.test(key) ? ['rate', Number(key)] : [key, true];
  });
  return { ...Object.fromEntries(entries), kind };
}

export const transformSchema: z.ZodType<Transform, TransformSetting> = writtenAs(
  z.preprocess(
    (input: TransformSetting) =>
      typeof input === 'string'
        ? fromText(input)
        : input instanceof Map
          ? Object.fromEntries(input as Map<string, unknown>)
          : input,
    union,
  ),
  z.union([
    z
      .string()
      .regex(new RegExp(`^(${TRANSFORM_KINDS.join('|')})(:|$)`))
      .meta({ examples: TRANSFORM_KINDS }),
    union,
  ]),
);

/** The short form, or nothing where that cannot hold the settings. */
export function transformText({ kind, ...settings }: Transform): string | undefined {
  const entries = Object.entries(settings).filter(([, value]) => value !== undefined);
  if (entries.length === 0) return kind;
  if (TAKE_A_PATH.includes(kind))
    return entries.length === 1 && entries[0]![0] === 'path'
      ? `${kind}:${entries[0]![1] as string}`
      : undefined;
  if (entries.some(([, value]) => typeof value !== 'number' && value !== true)) return undefined;
  return `${kind}:${entries.map(([key, value]) => (value === true ? key : `${key}=${value as number}`)).join()}`;
}

/** A tokenizer may be given by a model's name on the Hugging Face Hub instead. */
export function isModelName(path: string): boolean {
  return /^\w[\w.-]*(\/\w[\w.-]*)?$/.test(path) && !path.endsWith('.json');
}

/**
 * Applies `locate` to a tokenizer's path, and leaves a Hub model name unchanged. A resulting path
 * that looks like a model name gets a `./` prefix.
 */
export function locateTokenizer(given: string, locate: (path: string) => string): string {
  if (isModelName(given)) return given;
  const path = locate(given);
  return isModelName(path) ? `./${path}` : path;
}

/** The same transforms, with `locate` applied to each path. */
export function mapTransformPaths(
  transforms: ReadonlyMap<string, readonly Transform[]>,
  locate: (path: string) => string,
): Map<string, Transform[]> {
  const mapOne = (step: Transform): Transform => {
    if (step.kind === 'vocab' && step.stored !== undefined)
      step = { ...step, stored: locate(step.stored) };
    if (!('path' in step) || step.path === undefined) return step;
    return {
      ...step,
      path: step.kind === 'tokenize' ? locateTokenizer(step.path, locate) : locate(step.path),
    };
  };
  return new Map([...transforms].map(([name, steps]) => [name, steps.map(mapOne)]));
}
