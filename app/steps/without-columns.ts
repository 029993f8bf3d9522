// A pipeline's steps for data that lacks some of its columns, as new data lacks the labels.
import { UsageError } from '../base/errors.js';
import { listed, quoted } from '../base/wording.js';
import { isWithin } from '../columns/names.js';
import { ColumnNames } from './column-names.js';
import { namesAfter } from './compile.js';
import { labelOf } from './errors.js';
import type { Step } from './kind.js';
import { withSettings } from './parse.js';

/** The settings that a kind can do without once they name an absent column, with what they become. */
const WITHOUT_TARGET: Record<string, Record<string, object>> = {
  window: { target: { target: undefined, horizon: undefined } },
  tokenize: { answer: { answer: undefined } },
  image: { boxes: { boxes: false } },
};
/** The lists of columns from which a kind can lose some. */
const SHORTENED: Record<string, string> = {
  select: 'columns',
  vocab: 'columns',
  sequence: 'static',
};

/** The step with its settings for `absent` columns taken out, where the kind allows that. */
function narrowed(step: Step, all: readonly string[], absent: readonly string[]): Step {
  const { kind, settings } = step;
  const isAbsent = (name: string): boolean =>
    all.every((own) => !isWithin(own, name) || absent.includes(own));
  if (settings instanceof Map) {
    // Each entry of rename and derive stands alone.
    let present = all.filter((name) => !absent.includes(name));
    const entries = [...settings].filter((entry) => {
      if (kind.name === 'rename') return !isAbsent(entry[0] as string);
      const after = namesAfter([{ ...step, settings: new Map([entry]) }], present);
      if (after.namesMissed.size === 0) present = after.names;
      return after.namesMissed.size === 0;
    });
    return entries.length > 0 ? { ...step, settings: new Map(entries) } : step;
  }
  const given = settings as Record<string, unknown>;
  let result = step;
  for (const [key, change] of Object.entries(WITHOUT_TARGET[kind.name] ?? {})) {
    const named = typeof given[key] === 'object' ? Object.values(given[key]!) : [given[key]];
    if (named.some((name) => absent.includes(name as string)))
      result = withSettings(result, change);
  }
  const key = SHORTENED[kind.name];
  if (key === undefined || given[key] === undefined) return result;
  const matches = new ColumnNames(all).match(given[key] as string[]);
  const kept = matches.filter((name) => !absent.includes(name));
  const canShorten = kept.length < matches.length && (kept.length > 0 || key === 'static');
  return canShorten ? withSettings(result, { [key]: kept.length > 0 ? kept : undefined }) : result;
}

/** Whether the columns that are `present` come out the same without the step. */
function isDispensable(step: Step, all: readonly string[], present: readonly string[]): boolean {
  if (['keep', 'sample'].includes(step.kind.primitive)) return true;
  const names = new ColumnNames(all);
  const before = names.columns.filter(({ name }) => present.includes(name));
  step.kind.columns(names, step.settings);
  return step.kind.primitive === 'map' && before.every((own) => names.columns.includes(own));
}

export interface StepsWithoutColumns {
  steps: Step[];
  /** The steps that served only absent columns. */
  passedOver: Step[];
  /** The columns that the steps no longer give. */
  absent: string[];
}

/** `steps` were written for the columns `all`. It throws where one cannot do with only `present`. */
export function withoutColumns(
  steps: readonly Step[],
  all: readonly string[],
  present: readonly string[],
): StepsWithoutColumns {
  const result: Omit<StepsWithoutColumns, 'absent'> = { steps: [], passedOver: [] };
  const absentNow = (): string[] => all.filter((name) => !present.includes(name));
  for (const step of steps) {
    const absent = absentNow();
    const own = narrowed(step, all, absent);
    const after = namesAfter([own], present);
    // A pattern such as sensor_* misses no name, but would give other values.
    const read = own.kind.primitive === 'map' ? namesAfter([own], all).namesRead : new Set();
    const needed = [...new Set([...after.namesMissed, ...absent.filter((name) => read.has(name))])];
    if (needed.length === 0) {
      result.steps.push(own);
      present = after.names;
    } else if (isDispensable(step, all, present)) result.passedOver.push(step);
    else
      throw new UsageError(
        `${labelOf(step)} cannot do without ${listed(needed.map(quoted))}, which the data must therefore have.`,
      );
    all = namesAfter([step], all).names;
  }
  return { ...result, absent: absentNow() };
}
