import * as z from 'zod';
import { WRITTEN_FORMS } from './forms.js';
import { flagName, SETTING_KEYS, SETTINGS } from './settings/table.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

function describe(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...described } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const written = WRITTEN_FORMS.get(zodSchema);
      if (!written) return;
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      Object.assign(jsonSchema, describe(written));
    },
  });
  return described;
}

/** The JSON Schema of a pipeline.yaml, as the text of its file. */
export function jsonSchemaText(): string {
  const properties = SETTING_KEYS.map((key) => {
    const { schema: setting, help: description } = SETTINGS[key];
    const { default: usual, ...described } = describe(setting);
    return [
      flagName(key),
      { description, ...described, ...(typeof usual !== 'object' && { default: usual }) },
    ];
  });
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Hemline pipeline',
    type: 'object',
    properties: Object.fromEntries(properties),
    additionalProperties: false,
  };
  return `${JSON.stringify(schema, undefined, 2)}\n`;
}
