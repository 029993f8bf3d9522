// A window's settings, and their way to and from those of a job.
import type { Fix } from '../base/errors.js';
import type { PerColumn } from './forms.js';
import {
  hasPercentile,
  HISTOGRAM_AXES,
  lengthText,
  parseConfig,
  shapeSettings,
  shardSizeText,
  strategyOf,
  type Config,
  type Length,
  type Settings,
  type Strategy,
} from './schema.js';
import { mapTransformPaths, transformText } from './transforms.js';

/**
 * It may contradict itself, since it is edited one setting at a time. It keeps its buckets and
 * packs under any strategy, so that they can be compared with it.
 */
export interface Draft extends Config {
  strategy: Strategy;
  /** The one source is a file of `length,count`, which can be planned for but not converted. */
  histogram: boolean;
}

export function toDraft(settings: Settings, where?: string): Draft {
  const config = parseConfig(settings, where);
  const implied = config.overflow === 'error' && !hasPercentile(config.length);
  return {
    ...config,
    strategy: strategyOf(config),
    overflow: implied ? undefined : config.overflow,
    histogram: false,
  };
}

export const BLANK_DRAFT = toDraft({});

function perColumnSetting<Value, Plain>(
  { all, named }: PerColumn<Value>,
  plain: (value: Value) => Plain,
): Plain | Map<string, Plain> | (Plain | Map<string, Plain>)[] {
  const byName = new Map([...named].map(([name, value]) => [name, plain(value)]));
  if (all === undefined) return byName;
  return named.size === 0 ? plain(all) : [plain(all), byName];
}

function plainLength(axes: Length[]): string | number {
  return axes.length === 1 && typeof axes[0] === 'number' ? axes[0] : lengthText(axes);
}

function plainPadValue(text: string): string | number {
  return String(Number(text)) === text && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

function allSettings(draft: Draft): Settings {
  const { histogram: _, ...config } = draft;
  return {
    ...config,
    // It is kept while another overflow is tried.
    overlap: (draft.overflow ?? 'split') === 'split' ? draft.overlap : 0,
    shape: shapeSettings(draft),
    transform: new Map(
      [...draft.transform].map(([name, steps]) => [
        name,
        steps.map((step) => transformText(step) ?? step),
      ]),
    ),
    length: perColumnSetting(draft.length, plainLength),
    padValue: perColumnSetting(draft.padValue, plainPadValue),
    shardSize: shardSizeText(draft.shardSize),
  };
}

/** Equal for equal settings, whatever Maps they hold. */
export function fingerprint(value: unknown): string {
  return JSON.stringify(value ?? null, (_, item: unknown) =>
    item instanceof Map ? [...(item as Map<string, unknown>)] : item,
  );
}

const DEFAULTS = allSettings(BLANK_DRAFT);
const NO_BUCKETS = {
  buckets: undefined,
  widths: undefined,
  otherWidths: undefined,
  bucketBy: undefined,
  bucketCost: 'cells',
} as const;
const NO_PACKS = { maxSegments: undefined, segmentSlots: undefined };
// prettier-ignore
const KEY_ORDER = [
  'sources', 'output', 'format', 'delimiter', 'header', 'quotes', 'decimal', 'columns', 'dtype', 'detected',
  'verbatim', 'shape', 'unpad', 'unpadBy', 'unpadValue', 'transform', 'axes', 'badRows', 'nulls', 'valid',
  'strategy', 'length', 'overflow', 'overlap', 'group',
  'padSide', 'padValue', 'buckets', 'widths', 'otherWidths', 'multipleOf', 'bucketBy',
];

/** The job's settings: the strategy, and what differs from the defaults. */
export function toSettings(draft: Draft): Settings {
  const all = allSettings({
    ...draft,
    ...(draft.strategy !== 'bucket' && NO_BUCKETS),
    ...(draft.strategy !== 'pack' && NO_PACKS),
  });
  const keys = [...new Set([...KEY_ORDER, ...Object.keys(all)])] as (keyof Settings)[];
  return Object.fromEntries(
    keys
      .filter((key) => key === 'strategy' || fingerprint(all[key]) !== fingerprint(DEFAULTS[key]))
      .map((key) => [key, all[key]]),
  );
}

/** A checked config from which any strategy can be planned. */
export function planningConfig(draft: Draft): Config {
  const config = parseConfig({ ...allSettings(draft), strategy: undefined });
  return draft.histogram ? { ...config, axes: HISTOGRAM_AXES } : config;
}

/** The settings that decide what the rows are, `columns` aside. */
export function readingSettings(draft: Draft): Settings {
  const { sources, format, delimiter, header, quotes, decimal, dtype, detected, verbatim } = draft;
  const { axes, badRows, splitByName, unpad, unpadBy, unpadValue, label, stratify, keepTogether } =
    draft;
  const split = new Map([...draft.split].filter(([, part]) => typeof part !== 'number'));
  // prettier-ignore
  const settings = {
    sources, format, delimiter, header, quotes, decimal, dtype, detected, verbatim, axes, badRows, split,
    splitByName, shape: shapeSettings(draft), unpad, unpadBy, unpadValue, label, stratify, keepTogether,
  };
  if (draft.transform.size === 0) return settings;
  // Statistics are of the training split, and tags follow their group.
  const { transform, seed, group, engine, device } = draft;
  return { ...settings, transform, split: draft.split, seed, group, engine, device };
}

export function readingKey(draft: Draft): string {
  return fingerprint([readingSettings(draft), draft.histogram]);
}

/** The same settings, with `change` applied to each path. */
export function mapPaths(draft: Draft, change: (path: string) => string): Draft {
  return {
    ...draft,
    sources: draft.sources.map(change),
    transform: mapTransformPaths(draft.transform, change),
    output: draft.output === undefined ? undefined : change(draft.output),
    split: new Map(
      [...draft.split].map(([name, part]) => [
        name,
        typeof part === 'number' ? part : part.map(change),
      ]),
    ),
  };
}

/** Every file, folder and glob that is read. */
export function pathsOf({ sources, split }: Draft): string[] {
  return [...sources, ...[...split.values()].flat().filter((part) => typeof part === 'string')];
}

function without(draft: Draft, { setting, column }: NonNullable<Fix['forget']>): Draft {
  const others = <Value>(map: Map<string, Value>): Map<string, Value> =>
    new Map([...map].filter(([name]) => name !== column));
  if (setting === 'dtype') return { ...draft, dtype: others(draft.dtype) };
  if (setting === 'transform') return { ...draft, transform: others(draft.transform) };
  const { all, named } = draft.padValue;
  return {
    ...draft,
    padValue: { all: column === undefined ? undefined : all, named: others(named) },
  };
}

export function withFix(draft: Draft, { change: settings, forget }: Fix): Draft {
  if (forget) return without(draft, forget);
  const { dtype, verbatim, transform } = settings;
  const parsed = { ...BLANK_DRAFT, ...parseConfig(settings) };
  return {
    ...draft,
    ...Object.fromEntries(Object.keys(settings).map((key) => [key, parsed[key as keyof Draft]])),
    ...(dtype && {
      dtype: new Map([...draft.dtype, ...parsed.dtype]),
      detected: draft.detected.filter((name) => !parsed.dtype.has(name)),
    }),
    ...(transform && { transform: new Map([...draft.transform, ...parsed.transform]) }),
    ...(verbatim && { verbatim: [...draft.verbatim, ...parsed.verbatim] }),
  };
}
