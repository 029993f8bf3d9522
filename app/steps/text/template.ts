// Makes a column of text from others.
import * as z from 'zod';
import { quoted } from '../../base/wording.js';
import { columnIn, type Column } from '../../columns/batch.js';
import { textValues } from '../../columns/builder.js';
import { cellReader } from '../../values/cell.js';
import { newName, defineStep, FIELD_CONTROLS } from '../kind.js';

/** A doubled brace, a column's name in braces, or a brace that is neither. */
const FIELD = /(\{\{|\}\}|\{[^{}]+\}|[{}])/;

/** Text, and the names of the columns that stand within it. */
export function templateParts(text: string): (string | { name: string })[] {
  return text.split(FIELD).map((part, at) => {
    if (at % 2 === 0) return part;
    return part.length === 2 ? part[0]! : { name: part.slice(1, -1) };
  });
}

function namesIn(text: string): string[] {
  return templateParts(text).flatMap((part) => (typeof part === 'string' ? [] : part.name));
}

export const template = defineStep({
  name: 'template',
  primitive: 'map',
  summary: 'Makes a column of text, in which each name in braces stands for that column.',
  examples: ['template: {into: prompt, text: "{instruction}\\n{input}"}'],
  settings: z.strictObject({
    into: newName.describe('the new column, or one to replace'),
    text: z
      .string('expected text. Put it in quotes')
      .refine(
        (text) => !namesIn(text).includes(''),
        'a brace has no partner. Write {{ or }} for a brace that is part of the text',
      )
      .register(FIELD_CONTROLS, { control: 'template' })
      .describe('the text, with {name} for the value of a column, and {{ and }} for braces'),
    null: z
      .string()
      .optional()
      .describe('the text that stands for a null; without it, a null makes a bad row'),
  }),
  columns(names, { into, text }) {
    names.read(...namesIn(text));
    if (names.names.includes(into)) names.replace(into);
    else names.add(into);
  },
  prepare({ into, text, null: forNull }, context) {
    const parts = templateParts(text);
    for (const info of namesIn(text).map(context.column))
      if (info.rank > 0 || info.dtype === 'bytes')
        throw context.unfit(info, 'text or single numbers');
    return {
      map(batch, fail): Column[] {
        const writers = parts.map((part) => {
          if (typeof part === 'string') return () => part;
          const cellAt = cellReader(columnIn(batch, part.name));
          return (row: number): string => {
            const cell = (cellAt(row) ?? forNull) as string | number | undefined;
            if (cell !== undefined) return String(cell);
            const { fix, flag } = context.changed('Write nothing for a null', { null: '' });
            fail(row, `${quoted(part.name)} is null. To write nothing there, use ${flag}.`, [fix]);
            return '';
          };
        });
        const texts = Array.from({ length: batch.rows }, (_, row) =>
          writers.map((write) => write(row)).join(''),
        );
        return [{ name: into, dtype: 'string', levels: [], values: textValues('string', texts) }];
      },
    };
  },
});
