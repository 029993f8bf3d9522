// The settings that belong to one strategy.
import * as z from 'zod';
import { byName, oneOrMore } from '../forms.js';
import { count, MAX_WIDTH, MOST_BUCKETS, width } from '../values.js';
import { setting } from './declaration.js';
import { NUMBER, NUMBERS } from './flag-syntax.js';

export const STRATEGY_SETTINGS = {
  buckets: setting({
    schema: count.max(MOST_BUCKETS, `expected at most ${MOST_BUCKETS}`).optional(),
    stage: 'layout',
    strategy: 'bucket',
    help: 'choose the K widths that waste least; 8 by default',
    flag: { heading: 'Layout', value: 'K', syntax: NUMBER },
    control: { label: 'Buckets', place: 'Layout', custom: true },
    outdates: ['widths', 'otherWidths'],
  }),
  widths: setting({
    schema: oneOrMore(width)
      .transform((widths) => widths.toSorted((a, b) => a - b))
      .refine(
        (widths) => widths.length >= 1 && widths.length <= MOST_BUCKETS,
        `expected 1 to ${MOST_BUCKETS} widths`,
      )
      .optional(),
    stage: 'layout',
    strategy: 'bucket',
    help: 'use these widths for the buckets; with --bucket-by A,B they are the widths of A, and --buckets gives the total number of buckets',
    flag: { heading: 'Layout', value: 'A,B,C', syntax: NUMBERS },
    control: { label: 'Widths', place: 'Layout', custom: true },
    outdates: ['buckets', 'otherWidths', 'bucketCost'],
  }),
  otherWidths: setting({
    schema: byName(z.array(width)).optional(),
    stage: 'layout',
    strategy: 'bucket',
    help: 'the width in each bucket of the axes that are not bucketed; a row that is too long for its bucket moves to the next that holds it, and overflows if none does',
    namesColumns: true,
  }),
  bucketBy: setting({
    schema: z.string().optional(),
    stage: 'layout',
    strategy: 'bucket',
    help: 'the column and axis that the buckets follow, with axes counted from 0; by default the one with the most padding; give two, as in A,B, for buckets in two dimensions',
    flag: { heading: 'Layout', value: 'COL[@AXIS]' },
    control: { label: 'Bucket by', place: 'Layout', custom: true },
    namesColumns: true,
    outdates: ['widths', 'otherWidths'],
  }),
  bucketCost: setting({
    schema: z.enum(['cells', 'attention']).default('cells'),
    stage: 'layout',
    strategy: 'bucket',
    help: 'what the widths minimize; attention grows with the square of a width',
    flag: { heading: 'Layout', value: 'what' },
    control: {
      label: 'Best for',
      place: 'Layout',
      choices: [
        ['cells', 'The fewest cells'],
        ['attention', 'The cost of attention'],
      ],
    },
    outdates: ['widths', 'otherWidths'],
  }),
  maxSegments: setting({
    schema: count.max(MAX_WIDTH).optional(),
    stage: 'layout',
    strategy: 'pack',
    help: 'the most sequences in one pack',
    flag: { heading: 'Layout', value: 'N', syntax: NUMBER },
    control: { label: 'Most in a pack', place: 'Layout', custom: true },
    outdates: ['segmentSlots'],
  }),
  segmentSlots: setting({
    schema: count.max(MAX_WIDTH).optional(),
    stage: 'layout',
    strategy: 'pack',
    help: 'under pack, the slots of each column that does not vary, and so the most sequences in a pack',
  }),
};
