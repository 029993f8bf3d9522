// The settings of each transform, and their short form, KIND[:ARG].
import * as z from 'zod';
import { writtenAs } from './forms.js';

const positive = z.number().positive();
const rate = z.int().min(1000).max(768_000);

const SCHEMAS = [
  z.strictObject({
    kind: z.literal('audio'),
    rate: rate.optional(),
    mono: z.boolean().optional(),
    from: rate.optional(),
  }),
  z.strictObject({
    kind: z.literal('log-mel'),
    rate: rate.optional(),
    from: rate.optional(),
    window: positive.max(1000).optional(),
    hop: positive.max(1000).optional(),
    bands: z.int().min(1).max(1024).optional(),
    low: z.number().min(0).optional(),
    high: positive.optional(),
    power: z.literal([1, 2]).optional(),
  }),
  z.strictObject({
    kind: z.literal('normalize'),
    mean: z.array(z.number()).min(1).optional(),
    deviation: z.array(positive).min(1).optional(),
  }),
  z.strictObject({
    kind: z.literal('model'),
    path: z.string('expected model:PATH').min(1),
    signature: z.string().optional(),
    output: z.string().optional(),
  }),
  z.strictObject({
    kind: z.literal('vocab'),
    path: z.string().min(1).optional(),
    first: z
      .int()
      .min(0)
      .max(2 ** 30)
      .optional(),
    unknown: z.union([z.literal('error'), z.int32()]).optional(),
    values: z
      .array(z.union([z.string(), z.number(), writtenAs(z.bigint(), z.int())]).transform(String))
      .optional(),
  }),
  z.strictObject({
    kind: z.literal('tokenize'),
    path: z.string('expected tokenize:PATH, with a tokenizer.json or a model’s name').min(1),
    sha256: z.string().optional(),
    aligned: z.array(z.string()).optional(),
  }),
] as const;

export const TRANSFORM_KINDS = SCHEMAS.map(({ shape }) => shape.kind.value);
const union = z.discriminatedUnion(
  'kind',
  SCHEMAS,
  `expected one of ${TRANSFORM_KINDS.join(', ')}. For several, give each by itself, in order`,
);

export type Transform = z.output<typeof union>;
export type TransformOf<Kind extends Transform['kind']> = Extract<Transform, { kind: Kind }>;
/** As in `log-mel:bands=40` or `tokenize:gpt2`, or with all its settings. */
export type TransformSetting = string | z.input<typeof union>;

const TAKE_A_PATH = ['model', 'vocab', 'tokenize'];

function fromText(text: string): object {
  const [, kind = '', argument] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
  if (argument === undefined) return { kind };
  if (TAKE_A_PATH.includes(kind)) return { kind, path: argument };
  const entries = argument.split(',').map((part) => {
    const [key = '', value] = part.trim().split('=');
    if (value !== undefined) return [key, Number(value)];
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

export function isTensorTransform({ kind }: Transform): boolean {
  return kind === 'log-mel' || kind === 'normalize' || kind === 'model';
}

/** A tokenizer may be given by a model's name on the Hugging Face Hub instead. */
export function isModelName(path: string): boolean {
  return /^\w[\w.-]*(\/\w[\w.-]*)?$/.test(path) && !path.endsWith('.json');
}

/** The same transforms, with `change` applied to each path. */
export function mapTransformPaths(
  transforms: ReadonlyMap<string, readonly Transform[]>,
  change: (path: string) => string,
): Map<string, Transform[]> {
  const mapOne = (step: Transform): Transform => {
    if (!('path' in step) || step.path === undefined) return step;
    if (step.kind === 'tokenize' && isModelName(step.path)) return step;
    const path = change(step.path);
    return { ...step, path: step.kind === 'tokenize' && isModelName(path) ? `./${path}` : path };
  };
  return new Map([...transforms].map(([name, steps]) => [name, steps.map(mapOne)]));
}
