import * as z from 'zod';
import { WRITTEN_FORMS } from './forms.js';

export type JsonSchema = z.core.JSONSchema.BaseSchema;

/** The JSON Schema of the values that a pipeline file may give for `schema`. */
export function toJsonSchema(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...described } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const written = WRITTEN_FORMS.get(zodSchema);
      if (!written) return;
      for (const key of Object.keys(jsonSchema)) if (key !== 'description') delete jsonSchema[key];
      Object.assign(jsonSchema, toJsonSchema(written));
    },
  });
  return described;
}
