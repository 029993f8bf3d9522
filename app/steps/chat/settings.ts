import * as z from 'zod';
import { INPUT_IDS, LABELS } from '../../base/conventions.js';
import { prefixed } from '../../columns/names.js';
import { byName, plainObject } from '../../config/forms.js';
import { TOKENIZER_SETTINGS } from '../../config/transforms.js';
import { instantOf } from '../../values/iso-time.js';
import { columnName, newName } from '../kind.js';
import { ROLES } from './conversation.js';

export const DEFAULT_DATE = '2025-01-01 00:00';

export const chatSettings = z
  .strictObject({
    ...TOKENIZER_SETTINGS,
    messages: columnName.optional().describe('the column of conversations'),
    prompt: columnName
      .optional()
      .describe('in place of messages, the column of prompts, as text or as messages'),
    completion: columnName.optional().describe('the column of the answers to the prompts'),
    system: columnName.optional().describe('a column of text for a first, system turn'),
    tools: columnName
      .optional()
      .describe('the column of the tools that may be called; tools by default, if there is one'),
    roles: byName(z.enum(ROLES))
      .optional()
      .describe("the role that each of the data's own names stands for"),
    loss: z
      .enum(['assistant', 'last', 'all'])
      .optional()
      .describe("what is trained on: the assistant's turns by default, its last, or every token"),
    template: z
      .union([z.string().min(1), z.literal(false)])
      .optional()
      .describe("a Jinja file to use in place of the tokenizer's template, or false for none"),
    variables: plainObject(z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])))
      .optional()
      .describe('more variables for the template, such as enable_thinking'),
    date: z
      .string()
      .refine((text) => instantOf(text) !== undefined, 'expected a date such as 2025-06-30')
      .optional()
      .describe(`what the template takes for the present; ${DEFAULT_DATE} by default`),
    eos: z
      .boolean()
      .optional()
      .describe('where the template leaves the last turn open, end it as it ends the others'),
    into: newName.optional().describe('a prefix for the names of the new columns'),
  })
  .refine(
    ({ messages, prompt, completion }) =>
      [prompt, completion].every((name) => (name === undefined) !== (messages === undefined)),
    'it needs the setting messages, or else both prompt and completion',
  );

export type ChatSettings = z.output<typeof chatSettings>;

export function chatColumns({ into }: ChatSettings): { ids: string; labels: string } {
  return { ids: prefixed(into, INPUT_IDS), labels: prefixed(into, LABELS) };
}
