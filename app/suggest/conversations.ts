// Finds the columns that hold conversations, whatever their keys and their roles are called.
import { countsOf } from '../base/lists.js';
import type { StepItem } from '../config/step-item.js';
import { roleNamed, type Role } from '../steps/chat/conversation.js';
import type { Cell } from '../values/cell.js';
import type { Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';
import { best, mean } from './statistics.js';

const MOST_ROLES = 6;
/** A cell of a table that holds messages as JSON, or as Python prints them. */
const WRITTEN_MESSAGES = /^\s*\[\s*\{[^]*["'](role|from)["']\s*:/;

export interface Conversations {
  /** The column, or the prefix of the columns. */
  name: string;
  column: SampledColumn;
  /** The texts of the turns, where they were read as a column of their own. */
  content?: SampledColumn;
  /** The steps that give the keys their usual names. */
  steps: StepItem[];
  /** The setting `roles`, where the data has names of its own for them. */
  roles?: { roles: Record<string, Role> };
}

/**
 * The role for each name that is not a usual one: who opens most conversations is the user, and the
 * other is the assistant. Undefined if the column does not hold roles.
 */
export function rolesIn(
  column: SampledColumn,
  openers: readonly Cell[],
): Record<string, Role> | undefined {
  if (!column.isString || column.distinct > MOST_ROLES) return undefined;
  const names = [...column.counts.keys()] as string[];
  const unknown = names.filter((name) => !roleNamed(name));
  const known = new Set(names.map(roleNamed));
  const lacking = (['user', 'assistant'] as const).filter((role) => !known.has(role));
  if (unknown.length === 0) return {};
  if (unknown.length !== lacking.length) return undefined;
  const opened = countsOf(openers);
  const inOrder = unknown.toSorted((a, b) => (opened.get(b) ?? 0) - (opened.get(a) ?? 0));
  return Object.fromEntries(inOrder.map((name, at) => [name, lacking[at]!]));
}

export function rolesSetting(roles: Record<string, Role>): Conversations['roles'] {
  return Object.keys(roles).length > 0 ? { roles } : undefined;
}

function parentOf({ name }: SampledColumn): string {
  return name.slice(0, Math.max(0, name.lastIndexOf('/')));
}

function conversationsBy(sample: Sample, column: SampledColumn): Conversations | undefined {
  if (
    column.rank <= 1 &&
    column.matching(column.rank === 0 ? WRITTEN_MESSAGES : /^\{[^]*"(role|from)"\s*:/) > 0.9
  )
    return { name: column.name, column, steps: [] };
  const name = parentOf(column);
  if (column.rank !== 1 || name === '') return undefined;
  const roles = rolesIn(
    column,
    column.cells.map((cell) => (cell as Cell[] | null)?.[0] ?? null),
  );
  if (!roles) return undefined;
  const texts = sample.columns.filter(
    (own) => own !== column && own.isString && own.name.startsWith(`${name}/`),
  );
  const isUsual = column.isNamed(/^(role|from)$/);
  const content =
    texts.find((own) => own.isNamed(/^(content|value)$/)) ?? best(texts, ({ words }) => words);
  if (!content || (!isUsual && content.words < 2)) return undefined;
  const renamed = {
    ...(!isUsual && { [column.name]: `${name}/role` }),
    ...(parentOf(content) === name &&
      !content.isNamed(/^(content|value)$/) && { [content.name]: `${name}/content` }),
    ...(content.name === `${name}/content/value` && { [content.name]: `${name}/content/text` }),
  };
  const steps = Object.keys(renamed).length > 0 ? [{ rename: renamed }] : [];
  return { name, column, content, steps, roles: rolesSetting(roles) };
}

export function conversationsOf(sample: Sample): Conversations[] {
  const all = sample.columns.flatMap((column) => conversationsBy(sample, column) ?? []);
  return all.filter(({ name }, at) => all.findIndex((own) => own.name === name) === at);
}

export function turnsText({ content }: Conversations): string {
  return content ? `, with about ${Math.round(mean(content.lengths))} turns each` : '';
}
