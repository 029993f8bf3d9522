// Says in plain words what a schema expected, where the schema has no message of its own.
import type * as z from 'zod';
import { grouped, quoted } from '../base/wording.js';

const TYPE_NAMES: Record<string, string> = {
  number: 'a number',
  int: 'a whole number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list, as in [a, b]',
  tuple: 'a list, as in [a, b]',
  object: 'a mapping, as in {name: value}',
  record: 'a mapping, as in {name: value}',
  map: 'a mapping, as in {name: value}',
};

type Issue = z.core.$ZodRawIssue | z.core.$ZodIssue;

function boundOf(origin: string, words: string, limit: number | bigint): string {
  const amount = grouped(Number(limit));
  const unit = { array: ' item', string: ' character' }[origin];
  return unit
    ? `${words} ${amount}${unit}${limit === 1 ? '' : 's'}`
    : `a number ${words} ${amount}`;
}

function choicesOf(issue: Issue): string[] {
  switch (issue.code) {
    case 'invalid_type':
      return [TYPE_NAMES[issue.expected] ?? []].flat();
    case 'invalid_value':
      return issue.values.map(String);
    case 'invalid_union':
      return issue.errors.flatMap(([first]) => (first?.path.length === 0 ? choicesOf(first) : []));
    case 'too_small':
    case 'too_big': {
      const isNumber = issue.origin !== 'array' && issue.origin !== 'string';
      const [within, beyond, limit] =
        issue.code === 'too_small'
          ? (['at least', 'above', issue.minimum] as const)
          : (['at most', 'below', issue.maximum] as const);
      const words = issue.exact
        ? 'exactly'
        : !issue.inclusive
          ? beyond
          : isNumber
            ? `of ${within}`
            : within;
      return [boundOf(issue.origin, words, limit)];
    }
    default:
      return [];
  }
}

/** Pass it as the `error` of a parse. It is undefined where zod's own message must serve. */
export function plainIssue(issue: z.core.$ZodRawIssue): string | undefined {
  const choices = [...new Set(choicesOf(issue))];
  const last = choices.pop();
  if (last === undefined) return undefined;
  const { input } = issue;
  const found = typeof input === 'string' ? quoted(input) : Number.isFinite(input) && String(input);
  return `expected ${choices.length > 0 ? `${choices.join(', ')} or ` : ''}${last}${found ? `, not ${found}` : ''}`;
}
