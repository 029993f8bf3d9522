// The settings that decide the records' shapes, under every strategy.
import * as z from 'zod';
import { byName, oneOrMore, perColumn, writtenPerColumn } from '../forms.js';
import {
  lengths,
  lengthText,
  MAX_WIDTH,
  padValue,
  STRATEGIES,
  width,
  writtenLength,
  writtenPadValue,
} from '../values.js';
import { setting } from './declaration.js';
import { forAllOrByColumn, GROUPS, NUMBER } from './flag-syntax.js';

export const LAYOUT_SETTINGS = {
  axes: setting({
    schema: byName(z.array(z.union([z.int().min(0), z.enum(['ragged', 'jagged'])]))).optional(),
    stage: 'read',
    help: "each column's axes, of which each is a length, ragged or jagged",
    namesColumns: true,
  }),
  nulls: setting({
    schema: z.enum(['error', 'fill', 'drop']).default('error'),
    // `normalize` does not learn from the rows that will be dropped.
    stage: 'steps',
    help: 'what to do with a null; fill replaces it by the pad value or an empty list and adds COL_valid, and drop leaves out its row',
    flag: { heading: 'Layout', value: 'what' },
    control: {
      label: 'Nulls',
      place: 'More layout options',
      choices: [
        ['error', 'Stop with an error'],
        ['fill', 'Fill with the pad value'],
        ['drop', 'Drop the row'],
      ],
    },
  }),
  valid: setting({
    schema: oneOrMore(z.string()).default([]),
    stage: 'layout',
    help: 'the columns that get COL_valid even where they have no nulls',
    namesColumns: true,
  }),
  strategy: setting({
    schema: z.enum(STRATEGIES).optional(),
    stage: 'layout',
    help: 'how the rows get shapes that batch; pad by default, unless you give a setting for buckets or packs',
    flag: { heading: 'Layout', value: 'name' },
    control: {
      label: 'Strategy',
      place: 'the right pane',
      choices: [
        ['pad', 'Pad'],
        ['bucket', 'Bucket'],
        ['pack', 'Pack'],
        ['ragged', 'Ragged'],
      ],
      custom: true,
    },
  }),
  length: setting({
    schema: perColumn(lengths).prefault([]),
    stage: 'layout',
    help: "the limit on each column's first varying axis, which is max (default), a number or a percentile such as p99; write 20x20 for two axes, or COL=L for one column and its group; repeatable",
    flag: {
      heading: 'Layout',
      value: '[COL=]L',
      syntax: forAllOrByColumn('lastIndexOf', lengthText),
    },
    control: { label: 'Length', place: 'Layout', custom: true },
    written: (value) => writtenPerColumn(value, writtenLength),
    namesColumns: true,
    // A saved `overflow: error` is just the default written out. It is discarded so that a new
    // percentile length gets its own default, `keep-start`.
    outdates: (_, saved) => [
      'widths',
      'otherWidths',
      'segmentSlots',
      ...(saved.overflow === 'error' ? (['overflow'] as const) : []),
    ],
  }),
  overflow: setting({
    schema: z.enum(['error', 'keep-start', 'keep-end', 'drop', 'split']).optional(),
    stage: 'layout',
    help: 'what to do with a row that is too long; the default is error, but keep-start if the length is a percentile, and split if you give --overlap',
    flag: { heading: 'Layout', value: 'what' },
    control: {
      label: 'Longer rows',
      place: 'Layout',
      choices: [
        ['error', 'Stop with an error'],
        ['keep-start', 'Cut, keeping the start'],
        ['keep-end', 'Cut, keeping the end'],
        ['drop', 'Drop the row'],
        ['split', 'Split into several records'],
      ],
      custom: true,
    },
    outdates: (overflow) => (overflow === 'split' ? [] : ['overlap']),
  }),
  overlap: setting({
    schema: z.int('expected a whole number').min(0).max(MAX_WIDTH).default(0),
    stage: 'layout',
    help: 'how many items each piece of a split row repeats from the piece before',
    flag: { heading: 'Layout', value: 'N', syntax: NUMBER },
    control: { label: 'Overlap', place: 'Layout' },
    outdates: (overlap) => (overlap === 0 ? [] : ['overflow']),
  }),
  group: setting({
    schema: z.array(z.array(z.string()).min(2, 'a group has two columns or more')).optional(),
    // Groups affect the steps, because `tokenize` realigns the tags that are grouped with words.
    stage: 'steps',
    help: 'columns to cut and pad together; groups are detected unless you give any, and the word none keeps all columns apart; repeatable',
    flag: { heading: 'Reading', value: 'A,B', syntax: GROUPS },
    control: {
      label: 'Group with',
      place: "a column's line",
      choices: [['none', 'No other']],
      custom: true,
    },
    namesColumns: true,
  }),
  padSide: setting({
    schema: z.enum(['right', 'left']).default('right'),
    stage: 'layout',
    help: 'where the padding goes',
    flag: { heading: 'Layout', value: 'side' },
    control: {
      label: 'Pad side',
      place: 'Layout',
      choices: [
        ['left', 'Left'],
        ['right', 'Right'],
      ],
      custom: true,
    },
  }),
  padValue: setting({
    schema: perColumn(padValue).prefault([]),
    stage: 'layout',
    help: 'the value to pad with, which is 0 or the empty string by default; without a column, a number applies to the numeric columns and a word to the strings; repeatable',
    flag: { heading: 'Layout', value: '[COL=]V', syntax: forAllOrByColumn('indexOf') },
    control: { label: 'Pad value', place: "a column's line", custom: true },
    written: (value) => writtenPerColumn(value, writtenPadValue),
    namesColumns: true,
  }),
  multipleOf: setting({
    schema: width.default(1),
    stage: 'layout',
    help: 'round every width up to a multiple of M; a number for --length still cuts there',
    flag: { heading: 'Layout', value: 'M', syntax: NUMBER },
    control: { label: 'Multiple of', place: 'More layout options', custom: true },
    outdates: ['widths', 'otherWidths'],
  }),
};
