// The kinds of step as plain data, from which the help, the JSON Schema and the reference are made.
import * as z from 'zod';
import { toJsonSchema, type JsonSchema } from '../config/json-schema.js';
import type { StepKind } from './kind.js';
import { STEP_KINDS } from './list.js';

export interface StepField {
  name: string;
  help: string;
  schema: JsonSchema;
  isRequired: boolean;
  /** It is learned from the training split, unless it is given. */
  isLearned: boolean;
}

export interface StepDescription {
  kind: string;
  summary: string;
  examples: string[];
  /** Of the value under the kind's key. */
  schema: JsonSchema;
  /** Empty where that value is a mapping from the user's own names. */
  fields: StepField[];
  /** The field that the value may be given in place of a mapping. */
  shorthand?: string;
}

function describeKind({
  name,
  summary,
  examples,
  settings,
  shorthand,
  learns = [],
}: StepKind): StepDescription {
  const full = toJsonSchema(settings);
  const shape = (settings instanceof z.ZodObject ? settings.shape : {}) as Record<
    string,
    z.ZodType
  >;
  const fields = Object.entries(shape).map(([key, own]): StepField => ({
    name: key,
    help: own.description ?? '',
    schema: full.properties![key] as JsonSchema,
    isRequired: full.required?.includes(key) ?? false,
    isLearned: learns.includes(key),
  }));
  const short = fields.find((field) => field.name === shorthand);
  const forms: JsonSchema[] = short
    ? [short.schema, ...(short.isRequired ? [] : [{ type: 'null' as const }])]
    : [];
  const schema = { description: summary, ...(short ? { anyOf: [...forms, full] } : full) };
  return { kind: name, summary, examples, schema, fields, shorthand };
}

export function describeKinds(): StepDescription[] {
  return STEP_KINDS.map(describeKind);
}
