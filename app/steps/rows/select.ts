import * as z from 'zod';
import { COLUMN_LIST_HELP, columnList, defineStep } from '../kind.js';

export const select = defineStep({
  name: 'select',
  primitive: 'map',
  summary: 'Keeps only these columns, in this order.',
  examples: ['select: [ids, label]', 'select: [unit, s1..s21, sensor_*]'],
  settings: z.strictObject({
    columns: columnList
      .refine((list) => list.length > 0, 'expected one column or more')
      .describe(COLUMN_LIST_HELP),
  }),
  shorthand: 'columns',
  columns: (names, { columns }) => names.keepOnly(names.match(columns)),
});
