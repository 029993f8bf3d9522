// One step as a form: its fields with their texts, and the step that some edits of those would give.
import * as z from 'zod';
import { quoted } from '../../base/wording.js';
import { isPlainObject, type ByName } from '../../config/forms.js';
import { plainIssue } from '../../config/plain-issues.js';
import { entriesOf, type StepItem } from '../../config/step-item.js';
import type { StepKind } from '../kind.js';
import { itemOf, readItem } from '../parse.js';
import { fieldText, fieldValue } from './field-text.js';
import {
  CHECKSUMS,
  controlOf,
  fieldsOf,
  layersOf,
  type DeclaredField,
  type FormField,
} from './fields.js';

type Texts = [name: string, text: string][];

/** The texts of the fields that have changed or, where the form has `pairs`, of all the pairs. */
export type FormEdits = Texts;

export interface StepForm {
  kind: string;
  summary: string;
  example: string;
  fields: (FormField & { text: string })[];
  /** In place of fields, where the settings are a mapping from the user's own names. */
  pairs?: { keys: FormField['control']; values: FormField['control']; texts: Texts };
  /** Exactly one of `problem` and `item` is given. */
  problem?: { field?: string; message: string };
  item?: StepItem;
  /** The settings of `item`, without its short form. */
  settings?: unknown;
}

type Given = Map<string, unknown>;

function mappingOf(value: unknown): Given {
  return new Map(isPlainObject(value) ? entriesOf(value as ByName<unknown>) : []);
}

function valueIn(given: Given, name: string): unknown {
  const [key, part] = name.split('.') as [string, string?];
  return part === undefined ? given.get(key) : mappingOf(given.get(key)).get(part);
}

function setValue(given: Given, name: string, value: unknown): void {
  const [key, part] = name.split('.') as [string, string?];
  const parts = mappingOf(given.get(key));
  if (part !== undefined) setValue(parts, part, value);
  const whole = part === undefined ? value : parts.size > 0 ? parts : undefined;
  if (whole === undefined) given.delete(key);
  else given.set(key, whole);
}

/** What was pinned of another column or file would be wrong for this one. */
function outdatedBy(
  { control, name }: DeclaredField,
  { learns = [] }: StepKind,
  given: Given,
): string[] {
  const learned = typeof given.get('learned') === 'string' ? [...learns, 'learned'] : [];
  if (control === 'path' || name === 'revision') return [...CHECKSUMS, ...learned];
  return control.startsWith('column') ? learned : [];
}

function editedFields(
  kind: StepKind,
  fields: DeclaredField[],
  before: Given,
  edits: FormEdits,
): Given {
  const given = new Map(before);
  const changes = edits.flatMap(([name, text]) => {
    const field = fields.find((own) => own.name === name);
    const isSame = !field || text === fieldText(valueIn(before, name));
    return isSame ? [] : { field, value: fieldValue(field, text) };
  });
  for (const name of changes.flatMap(({ field }) => outdatedBy(field, kind, before)))
    given.delete(name);
  for (const { field, value } of changes) setValue(given, field.name, value);
  return given;
}

function sentence(words: string): string {
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}

function problemIn(
  kind: StepKind,
  fields: FormField[],
  given: Given,
  settings: unknown,
): StepForm['problem'] {
  const issue = kind.settings.safeParse(settings, { error: plainIssue }).error?.issues[0];
  if (!issue) return undefined;
  if (issue.code === 'unrecognized_keys')
    return {
      message: `It has no setting ${quoted(issue.keys[0]!)}. Remove that from the step's text.`,
    };
  const path = issue.path.map(String);
  const field = fields.find(({ name }) => [path[0], path.slice(0, 2).join('.')].includes(name));
  if (!field)
    return {
      message: path.length > 0 ? `${quoted(path[0]!)}: ${issue.message}.` : sentence(issue.message),
    };
  const isMissing = valueIn(given, field.name) === undefined && issue.code !== 'custom';
  const advice = field.control.startsWith('column') ? 'Choose a column.' : 'Fill this in.';
  return { field: field.name, message: isMissing ? advice : sentence(issue.message) };
}

function problemOfPairs(pairs: Texts): StepForm['problem'] {
  if (pairs.flat().includes('')) return { message: 'Fill in both parts of each pair.' };
  const twice = pairs.find(([name], at) => pairs.findIndex(([other]) => other === name) < at);
  return twice && { message: `${quoted(twice[0])} is given twice. Remove one of the two.` };
}

function pairsOf(kind: StepKind, given: Given): StepForm['pairs'] {
  const { keyType, valueType } = layersOf(kind.settings).find((own) => own instanceof z.ZodMap)!;
  return {
    keys: controlOf(keyType) ?? 'text',
    values: controlOf(valueType) ?? 'text',
    texts: Array.from(given, ([name, value]) => [name, fieldText(value)]),
  };
}

/** It throws a UsageError where `item` names no kind, or is not YAML. */
export function stepForm(item: StepItem, edits?: FormEdits): StepForm {
  const { kind, given: written } = readItem(item, 'This step');
  const fields = fieldsOf(kind);
  const hasPairs = fields.length === 0;
  const before = mappingOf(written);
  const given = hasPairs
    ? new Map<string, unknown>(edits ?? before)
    : editedFields(kind, fields, before, edits ?? []);
  const settings = hasPairs ? given : Object.fromEntries(given);
  const problem =
    (hasPairs && problemOfPairs(edits ?? [])) || problemIn(kind, fields, given, settings);
  return {
    kind: kind.name,
    summary: kind.summary,
    example: kind.examples[0]!,
    fields: fields.map(({ name, help, control, choices, isRequired, isPinned }) => ({
      name,
      help,
      control,
      choices,
      isRequired,
      isPinned,
      text: fieldText(valueIn(given, name)),
    })),
    pairs: hasPairs ? pairsOf(kind, given) : undefined,
    problem,
    ...(!problem && { item: given.size > 0 ? itemOf({ kind, settings }) : kind.name, settings }),
  };
}
