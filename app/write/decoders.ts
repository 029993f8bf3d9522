// Follows each column back through the steps, to find what the loader's `decode` must undo.
import type { Manifest } from '../folder/manifest.js';
import { inheritedSteps, pinnedSteps, type PinnedStep } from '../folder/pinned-steps.js';
import { parseExpression, type Expression } from '../steps/expressions/parse.js';
import type { Literal } from './python.js';

/** After these a column's values no longer mean what an earlier step made of them. */
const REPLACING_KINDS = ['tokenize', 'chars', 'separate', 'audio', 'log-mel', 'image', 'model'];

interface Settings {
  column?: string;
  columns?: string[];
  into?: string;
  target?: string;
  values?: string[];
  first?: number;
  unknown?: number | string;
}

/** The column whose own values an expression gives, as `last(item)` does. */
function columnCopied(expression: Expression): string | undefined {
  if (expression.kind === 'column') return expression.name;
  const picksOne =
    expression.kind === 'call' &&
    expression.inputs.length === 1 &&
    ['first', 'last', 'min', 'max'].includes(expression.name);
  return picksOne ? columnCopied(expression.inputs[0]!) : undefined;
}

/** The name before a step of the column that is `name` after it. Undefined if the step made it. */
function nameBefore(name: string, { kind, settings }: PinnedStep): string | undefined {
  if (kind === 'rename') {
    const [old, given] = Object.entries(settings as Record<string, string>).find(
      ([, own]) => name === own || name.startsWith(`${own}/`),
    ) ?? ['', ''];
    return old + name.slice(given.length);
  }
  if (kind === 'derive')
    return Object.entries(settings as Record<string, string>).reduceRight<string | undefined>(
      (own, [made, text]) => (made === own ? columnCopied(parseExpression(text)) : own),
      name,
    );
  const { column = settings, into, target } = settings as Settings;
  if (kind === 'window' && name === 'target') return target ?? name;
  return into === name || (column === name && REPLACING_KINDS.includes(kind)) ? undefined : name;
}

function lookUp({ kind, settings, at, readsIntegers }: PinnedStep): Literal {
  const { values = [], first = 0, unknown } = settings as Settings;
  const isSpareId =
    typeof unknown === 'number' &&
    unknown >= 0 &&
    (unknown < first || unknown >= first + values.length);
  return {
    kind,
    at: [...at, 'values'],
    first,
    ...(isSpareId && { unknown }),
    // An older manifest does not say whether the values were integers or their digits.
    integers: readsIntegers ?? values.every((value) => /^(0|-?[1-9]\d*)$/.test(value)),
  };
}

function decodersOf(column: string, steps: readonly PinnedStep[]): Literal[] {
  const found: Literal[] = [];
  let name: string | undefined = column;
  for (const step of steps.toReversed()) {
    const { kind, settings, at } = step;
    const { column: one, columns = [one] } = settings as Settings;
    if (kind === 'normalize' && one === name) found.push({ kind, at });
    if ((kind === 'vocab' || kind === 'multi-hot') && columns.includes(name))
      return [...found, lookUp(step)];
    name = nameBefore(name, step);
    if (name === undefined) break;
  }
  return found;
}

/** For each column that can be decoded, the steps to undo, with the last first. */
export function decoders(manifest: Manifest): Map<string, Literal[]> {
  const steps = [...inheritedSteps(manifest), ...pinnedSteps(manifest)];
  const entries = manifest.schema.map(({ name, classNames }, index): [string, Literal[]] => {
    const found = decodersOf(name, steps);
    const classes = { kind: 'vocab', at: ['schema', index, 'classNames'] };
    return [name, found.length === 0 && classNames ? [classes] : found];
  });
  return new Map(entries.filter(([, found]) => found.length > 0));
}
