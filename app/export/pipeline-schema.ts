import { toJsonSchema, type JsonSchema } from '../config/json-schema.js';
import { flagName, SETTING_KEYS, SETTINGS } from '../config/settings/table.js';
import { describeKinds } from '../steps/describe.js';

/**
 * The config's schema only checks that a step is a string or a mapping with one key, so the details
 * come from each step kind's own schema.
 */
function stepsSchema(): JsonSchema {
  const kinds = describeKinds();
  const asText: JsonSchema = {
    type: 'string',
    pattern: `^\\s*(${kinds.map(({ kind }) => kind).join('|')})\\s*(:|$)`,
  };
  const asMapping: JsonSchema = {
    type: 'object',
    properties: Object.fromEntries(kinds.map(({ kind, schema }) => [kind, schema])),
    additionalProperties: false,
    minProperties: 1,
    maxProperties: 1,
  };
  return { type: 'array', items: { anyOf: [asText, asMapping] } };
}

/** The JSON Schema of a pipeline.yaml, as the text of its file. */
export function jsonSchemaText(): string {
  const properties = SETTING_KEYS.map((key) => {
    const { schema: setting, help: description } = SETTINGS[key];
    const { default: usual, ...described } =
      key === 'steps' ? stepsSchema() : toJsonSchema(setting);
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
