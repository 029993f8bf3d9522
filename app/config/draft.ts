// A draft is the settings as the window edits them. This converts between drafts and job settings.
import type { Fix } from '../base/errors.js';
import { withHeldOut } from './draft-files.js';
import { fingerprint } from './forms.js';
import {
  changesRows,
  hasPercentile,
  isDefault,
  parseConfig,
  skipsUnevenRows,
  strategyOf,
  underStrategy,
  writtenSettings,
  type Config,
  type Overflow,
  type Settings,
} from './schema.js';
import { keysWhere, SETTING_KEYS } from './settings/table.js';
import { stepsOffAmong, type DraftSteps } from './step-lines.js';
import { HISTOGRAM_AXES, type Strategy } from './values.js';

/**
 * A draft may contradict itself, since it is edited one setting at a time. It keeps its bucket and
 * pack settings under any strategy, so that the window can compare the strategies.
 */
export interface Draft extends Config, Pick<DraftSteps, 'stepsOff'> {
  strategy: Strategy;
  /** The one source is a file of `length,count`, which can be planned for but not converted. */
  histogram: boolean;
  /** The overflow that moving the line turned on. Unlike a chosen one, it is turned off again. */
  lineOverflow?: Overflow;
  /** The bucket edges that the line has been moved below. They return when it is moved back. */
  passedEdges?: number[];
  /** Under `histogram`, the settings that were made for the file's own columns. */
  setAside?: Partial<Draft>;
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

/**
 * A draft keeps `overlap` while the user tries an overflow other than `split`. A job refuses that
 * combination, so the overlap is reset here.
 */
function withoutIdleOverlap(draft: Draft): Draft {
  return (draft.overflow ?? 'split') === 'split' ? draft : { ...draft, overlap: 0 };
}

/** The job's settings: the strategy, and what differs from the defaults. */
export function toSettings(draft: Draft): Settings {
  const config = underStrategy(withoutIdleOverlap(draft), draft.strategy);
  return writtenSettings(
    config,
    // A pipeline that pins axes and names no edition is of the first.
    SETTING_KEYS.filter((key) => !isDefault(config, key) || (key === 'edition' && config.axes)),
  );
}

/** A checked config from which any strategy can be planned. */
export function planningConfig(draft: Draft): Config {
  const keys = SETTING_KEYS.filter((key) => key !== 'strategy');
  const config = parseConfig(writtenSettings(withoutIdleOverlap(draft), keys));
  return draft.histogram ? { ...config, axes: HISTOGRAM_AXES } : config;
}

/**
 * The settings that decide which rows and values are read. `columns` is omitted, because dropping a
 * column does not require reading again.
 */
export function readingSettings(draft: Draft): Settings {
  const stages = changesRows(draft) || skipsUnevenRows(draft) ? ['read', 'steps'] : ['read'];
  const keys = keysWhere(({ stage }) => stages.includes(stage)).filter((key) => key !== 'columns');
  // Split shares affect reading only when steps run. Otherwise rows are assigned to splits at
  // planning time, so changing a share needs no new read.
  const split = [...draft.split].filter(
    ([, part]) => changesRows(draft) || typeof part !== 'number',
  );
  return { ...writtenSettings(draft, keys), split: new Map(split) };
}

export function readingKey(draft: Draft): string {
  return fingerprint([readingSettings(draft), draft.histogram]);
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
  if (setting === 'length')
    return { ...draft, length: { ...draft.length, named: others(draft.length.named) } };
  const { all, named } = draft.padValue;
  return {
    ...draft,
    padValue: { all: column === undefined ? undefined : all, named: others(named) },
  };
}

export function withFix(before: Draft, fix: Fix): Draft {
  const { change: settings, forget, firstSteps, holdOut } = fix;
  const draft = holdOut ? withHeldOut(before, holdOut) : before;
  if (forget) return without(draft, forget);
  const { dtype, verbatim, transform } = settings;
  const parsed = { ...BLANK_DRAFT, ...parseConfig(settings) };
  const next = {
    ...draft,
    ...Object.fromEntries(Object.keys(settings).map((key) => [key, parsed[key as keyof Draft]])),
    ...(dtype && {
      dtype: new Map([...draft.dtype, ...parsed.dtype]),
      detected: draft.detected.filter((name) => !parsed.dtype.has(name)),
    }),
    ...(transform && { transform: new Map([...draft.transform, ...parsed.transform]) }),
    ...(firstSteps && { steps: [...firstSteps, ...draft.steps] }),
    ...(verbatim && { verbatim: [...draft.verbatim, ...parsed.verbatim] }),
  };
  return { ...next, stepsOff: stepsOffAmong(next.steps, draft) };
}

/**
 * A histogram has none of the file's columns, so their settings are set aside while it is read as
 * one. They come back afterwards, with the widths and the overflow that went with them.
 */
export function withHistogram(draft: Draft, histogram: boolean): Draft {
  if (histogram === draft.histogram) return draft;
  if (!histogram) return { ...draft, ...draft.setAside, histogram, setAside: undefined };
  const cleared = [...keysWhere(({ namesColumns }) => namesColumns), 'split'] as const;
  const kept = ['widths', 'buckets', 'overflow', 'lineOverflow', 'passedEdges'] as const;
  return {
    ...draft,
    ...Object.fromEntries(cleared.map((key) => [key, BLANK_DRAFT[key]])),
    setAside: Object.fromEntries([...cleared, ...kept].map((key) => [key, draft[key]])),
    histogram,
  };
}
