// The items of `steps` become checked steps, and steps become items again.
import * as z from 'zod';
import { UsageError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import { isPlainObject, type ByName } from '../config/forms.js';
import { plainIssue } from '../config/plain-issues.js';
import { entriesOf, type StepItem } from '../config/step-item.js';
import { decodeYaml } from '../config/yaml.js';
import type { Step, StepKind } from './kind.js';
import { kindNamed, STEP_KINDS } from './list.js';

/** An expression often holds what YAML refuses unquoted, such as a backtick at its start. */
function entryOfText(text: string, label: string): [kind: string, value: unknown] {
  const [, kind, rest = ''] = /^\s*([\w-]+)\s*(?::(.*))?$/s.exec(text) ?? [];
  if (kind === undefined)
    throw new UsageError(
      `${label}: ${quoted(text)} is not a step. Write its kind, a colon and its settings, as in 'filter: label >= 0'.`,
    );
  const isExpression = !/^\s*([[{]|$|(["'])((?!\2).|\2\2|\\.)*\2\s*$|\S+$)|\n/s.test(rest);
  if (isExpression || /^\s*`/.test(rest)) return [kind, rest.trim()];
  return [kind, decodeYaml(rest, label)];
}

/** The value under a step's kind, in the form of the kind's schema. */
function fullForm({ settings, shorthand }: StepKind, value: unknown): unknown {
  if (value === null || value === undefined) return {};
  if (!isPlainObject(value)) return shorthand === undefined ? value : { [shorthand]: value };
  return settings instanceof z.ZodObject
    ? Object.fromEntries(entriesOf(value as ByName<unknown>))
    : value;
}

function describeIssue({ settings }: StepKind, issue: z.core.$ZodIssue, given: unknown): string {
  if (issue.code === 'unrecognized_keys' && settings instanceof z.ZodObject)
    return `${issue.keys[0]} is not one of its settings, which are ${Object.keys(settings.shape).join(', ')}`;
  const key = issue.path[0] as string | undefined;
  if (key === undefined) return issue.message;
  const isMissing =
    settings instanceof z.ZodObject && (given as Record<string, unknown>)[key] === undefined;
  return isMissing ? `it needs the setting ${key}` : `${key}: ${issue.message}`;
}

/** An item's kind, and its settings in their full form, which are not yet checked. */
export function readItem(item: StepItem, place: string): { kind: StepKind; given: unknown } {
  const [name, value] = typeof item === 'string' ? entryOfText(item, place) : entriesOf(item)[0]!;
  const kind = kindNamed(name);
  if (!kind)
    throw new UsageError(
      `${place}: there is no kind of step ${quoted(name)}. There are: ${STEP_KINDS.map((own) => own.name).join(', ')}.`,
    );
  return { kind, given: fullForm(kind, value) };
}

function parseStep(item: StepItem, index: number, prefix: string): Step {
  const place = `${prefix}step ${index + 1}`;
  const { kind, given } = readItem(item, place);
  const { data, error } = kind.settings.safeParse(given, { error: plainIssue });
  if (error)
    throw new UsageError(
      `${place} (${kind.name}): ${describeIssue(kind, error.issues[0]!, given)}. An example is '${kind.examples[0]}'.`,
    );
  return { kind, settings: data, from: 'steps', index };
}

/** `where` names the pipeline's file in a message. */
export function parseSteps(items: readonly StepItem[], where?: string): Step[] {
  return items.map((item, index) =>
    parseStep(item, index, where === undefined ? '' : `${where}: `),
  );
}

/** The settings that have a value, in the order of the kind's schema. */
export function givenSettings({
  kind,
  settings,
}: Pick<Step, 'kind' | 'settings'>): [string, unknown][] {
  const values = new Map(entriesOf(settings as ByName<unknown>));
  const keys =
    kind.settings instanceof z.ZodObject ? Object.keys(kind.settings.shape) : [...values.keys()];
  return keys.flatMap((key) => (values.get(key) === undefined ? [] : [[key, values.get(key)]]));
}

/** A step as a pipeline holds it, in its short form where that says all. */
export function itemOf(step: Pick<Step, 'kind' | 'settings'>): Record<string, unknown> {
  const { kind, settings } = step;
  if (settings instanceof Map) return { [kind.name]: settings };
  const entries = givenSettings(step);
  const isShort = entries.length === 1 && entries[0]![0] === kind.shorthand;
  return { [kind.name]: isShort ? entries[0]![1] : Object.fromEntries(entries) };
}

export function withSettings(step: Step, changes: unknown): Step {
  return changes ? { ...step, settings: { ...(step.settings as object), ...changes } } : step;
}

/** The same step, with `locate` applied to the path of each file that it reads. */
export function withPaths(step: Step, locate: (path: string) => string): Step {
  return withSettings(step, step.kind.files?.(step.settings, locate));
}

export function filesOf(steps: readonly Step[]): string[] {
  const files: string[] = [];
  for (const step of steps) withPaths(step, (path) => (files.push(path), path));
  return files;
}

/** The same items, with `locate` applied to each path. One that has no path stays as it was written. */
export function mapStepPaths(
  items: readonly StepItem[],
  locate: (path: string) => string,
  where?: string,
): StepItem[] {
  return parseSteps(items, where).map((step) =>
    filesOf([step]).length > 0 ? itemOf(withPaths(step, locate)) : items[step.index]!,
  );
}
