// One item of `steps`, as the user wrote it. steps/ knows the kinds, and checks their settings.
import * as z from 'zod';
import { isPlainObject, type ByName } from './forms.js';

/** A mapping from a step's kind to its settings, or the same as text: `filter: label >= 0`. */
export type StepItem = string | ByName<unknown>;

export function entriesOf(mapping: ByName<unknown>): [string, unknown][] {
  return mapping instanceof Map ? [...(mapping as Map<string, unknown>)] : Object.entries(mapping);
}

export const stepItem = z.custom<StepItem>(
  (item) =>
    typeof item === 'string' ||
    (isPlainObject(item) && entriesOf(item as ByName<unknown>).length === 1),
  "each step has one key, its kind, as in `- filter: label >= 0`. Start each with a dash, and indent a step's settings under its kind",
);

/** Strings that every YAML parser accepts unquoted, even inside `[...]` or `{...}`. */
const BARE_WORD = /^(?!(null|true|false|yes|no|on|off|y|n)$)[a-z_][\w/.*-]*$/i;
/** Strings with spaces that are safe unquoted as a whole value, outside any brackets. */
const BARE_LINE = /^[a-z_(](?!.*(: | #))[ -~]* [ -~]*[^\s:]$/i;

/** A value as YAML on one line. */
export function flowText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowText).join(', ')}]`;
  if (typeof value === 'string') return BARE_WORD.test(value) ? value : JSON.stringify(value);
  if (typeof value === 'bigint') return String(value);
  if (!isPlainObject(value)) return JSON.stringify(value ?? null);
  const entries = entriesOf(value as ByName<unknown>).filter(([, own]) => own !== undefined);
  return `{${entries.map(([key, own]) => `${flowText(key)}: ${flowText(own)}`).join(', ')}}`;
}

/** One line of YAML, which is what --step takes. */
export function stepText(item: StepItem): string {
  if (typeof item === 'string') return item;
  const [[kind, value]] = entriesOf(item) as [[string, unknown]];
  return `${kind}: ${typeof value === 'string' && BARE_LINE.test(value) ? value : flowText(value)}`;
}
