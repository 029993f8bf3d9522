// Messages and fixes that point at one step, in the terms of the setting that it came from.
import { UsageError, type Fix } from '../base/errors.js';
import { quoted, shellWord } from '../base/wording.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { FORGET_COLUMNS } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import { stepText } from '../config/step-item.js';
import { transformText, type Transform } from '../config/transforms.js';
import { columnOfStep, type Step } from './kind.js';
import { givenSettings, itemOf, withSettings } from './parse.js';

export function labelOf({ kind, from, index, isImplied }: Step): string {
  if (from !== 'steps') return from === 'unpad' ? 'unpad-by' : from;
  return isImplied ? `${kind.name}, before step ${index + 1}` : `step ${index + 1} (${kind.name})`;
}

/** The index in `steps` of the step whose label or place begins a message. */
export function stepNamedIn(message: string): number | undefined {
  const number = /^(?:[\w-]+, before )?step (\d+)\b/.exec(message)?.[1];
  return number === undefined ? undefined : Number(number) - 1;
}

/** A step as `transform` holds it. */
export function transformOf(step: Step): Transform {
  const settings = givenSettings(step).filter(([key]) => key !== 'column');
  return { kind: step.kind.name, ...Object.fromEntries(settings) } as Transform;
}

function removal({ index }: Step, { steps }: Config): Fix {
  return { label: `Remove step ${index + 1}`, change: { steps: steps.toSpliced(index, 1) } };
}

export function refusal(step: Step, config: Config, problem: string): UsageError {
  const fix = step.from === 'steps' ? removal(step, config) : FORGET_COLUMNS;
  return new UsageError(`${labelOf(step)}: ${problem}`, { fixes: [fix] });
}

export function unfit(
  step: Step,
  config: Config,
  { name, dtype, rank }: ColumnInfo,
  needs: string,
  who = step.kind.name,
): UsageError {
  const problem = `${who} needs ${needs}, but ${quoted(name)} holds ${'lists of '.repeat(rank)}${dtype}. Choose another column or`;
  if (step.from === 'steps') return refusal(step, config, `${problem} step.`);
  const forget = { setting: 'transform', column: name } as const;
  return new UsageError(`${problem} transform.`, {
    fixes: [{ label: `Leave ${quoted(name)} as it is`, change: {}, forget }],
  });
}

export function changed(
  step: Step,
  config: Config,
  label: string,
  settings: object,
): { fix: Fix; flag: string } {
  const next = withSettings(step, settings);
  const replaced = step.isImplied ? 0 : 1;
  if (step.from === 'steps') {
    const steps = config.steps.toSpliced(step.index, replaced, itemOf(next));
    return {
      fix: { label, change: { steps } },
      flag: `--step ${shellWord(stepText(itemOf(next)))}`,
    };
  }
  const column = columnOfStep(step)!;
  const chain = (config.transform.get(column) ?? []).toSpliced(
    step.index,
    replaced,
    transformOf(next),
  );
  return {
    fix: { label, change: { transform: new Map([[column, chain]]) } },
    flag: `--transform ${shellWord(`${column}=${transformText(transformOf(next))}`)}`,
  };
}
