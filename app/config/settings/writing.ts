// The settings for loss reports and budgets, the output folder and the machine.
import * as z from 'zod';
import { amount, count, shardSize, shardSizeText } from '../values.js';
import { asLabels, setting } from './declaration.js';
import { NUMBER, textOf } from './flag-syntax.js';

const COMPRESSIONS = ['none', 'gzip', 'zlib'] as const;
const ENGINES = ['auto', 'native', 'tensorflow'] as const;

export const WRITING_SETTINGS = {
  label: setting({
    schema: z.string().optional(),
    stage: 'read',
    help: 'count the rows and the losses for each label in this column, which may also hold lists of labels; by default a column with a name such as label or class',
    flag: { heading: 'Losses', value: 'COL' },
    control: {
      label: 'Losses by',
      place: 'Losses and budget',
      choices: 'columns',
      unset: 'A column named label',
    },
    namesColumns: true,
  }),
  maxRowsLost: setting({
    schema: amount.optional(),
    stage: 'layout',
    help: 'fail if more rows than this are dropped, or skipped as unreadable',
    flag: { heading: 'Losses', value: 'N|P%' },
    control: { label: 'Most rows lost', place: 'Losses and budget', unset: 'A count, or 1%' },
  }),
  maxValuesLost: setting({
    schema: amount.optional(),
    stage: 'layout',
    help: 'fail if more values than this are cut or dropped; a count applies to all the columns together, and a share to each column',
    flag: { heading: 'Losses', value: 'N|P%' },
    control: { label: 'Most values lost', place: 'Losses and budget', unset: 'A count, or 1%' },
  }),
  maxPadding: setting({
    schema: amount.optional(),
    stage: 'layout',
    help: 'fail if more cells than this are padding, in the columns that vary',
    flag: { heading: 'Losses', value: 'N|P%' },
    control: { label: 'Most padding', place: 'Losses and budget', unset: 'A count, or 20%' },
  }),
  name: setting({
    schema: z
      .string()
      .regex(/^\w[\w.-]{0,99}$/, 'expected up to 100 letters, digits, _, . and -')
      .optional(),
    stage: 'write',
    help: "the start of each shard's name; the source's by default",
    flag: { heading: 'Writing', value: 'name' },
    control: { label: 'Name', place: 'Output options', unset: 'From the source' },
    local: true,
  }),
  shardSize: setting({
    schema: shardSize.prefault('128MB'),
    stage: 'write',
    help: 'the size of each shard, as a size before compression or a number of records',
    flag: { heading: 'Writing', value: 'size', syntax: textOf(shardSizeText) },
    control: { label: 'Shard size', place: 'Output options' },
    written: shardSizeText,
  }),
  store: setting({
    schema: z.enum(['padded', 'compact', 'png', 'jpeg']).default('padded'),
    stage: 'layout',
    help: 'how records are stored; compact leaves out the padding, which the loader then adds, and png and jpeg also store images as such files',
    flag: { heading: 'Layout', value: 'how' },
    control: {
      label: 'Store',
      place: 'Output options',
      choices: [
        ['padded', 'With padding'],
        ['compact', 'Compact, padded on loading'],
        ['png', 'Compact, with images as PNG'],
        ['jpeg', 'Compact, with images as JPEG'],
      ],
    },
  }),
  compression: setting({
    schema: z.enum(COMPRESSIONS).default('none'),
    stage: 'write',
    help: 'how the shards are compressed',
    flag: { heading: 'Writing', value: 'kind' },
    control: { label: 'Compression', place: 'Output options', choices: asLabels(COMPRESSIONS) },
  }),
  engine: setting({
    schema: z.enum(ENGINES).default('auto'),
    stage: 'steps',
    help: 'the engine that pads the rows; both write the same bytes',
    flag: { heading: 'Reading', value: 'name' },
    control: { label: 'Engine', place: 'Output options', choices: asLabels(ENGINES) },
    local: true,
  }),
  device: setting({
    schema: z
      .string()
      .regex(/^(auto|cpu|gpu:\d+)$/, 'expected auto, cpu or gpu:N')
      .default('auto'),
    stage: 'steps',
    help: "the tensorflow engine's device: auto, cpu or gpu:N",
    flag: { heading: 'Reading', value: 'name' },
    control: { label: 'Device', place: 'Output options' },
    local: true,
  }),
  threads: setting({
    schema: count.max(1024).optional(),
    stage: 'machine',
    help: 'how many threads to use; one for each core by default',
    flag: { heading: 'Reading', value: 'N', syntax: NUMBER },
    control: { label: 'Threads', place: 'Output options', unset: 'One for each core' },
    local: true,
  }),
  shuffle: setting({
    schema: z.boolean().default(false),
    stage: 'layout',
    help: 'write each split and bucket in a random order, which follows from --seed',
    flag: { heading: 'Layout' },
    control: { label: 'Shuffle the records', place: 'Output options' },
  }),
  overwrite: setting({
    schema: z.boolean().default(false),
    stage: 'write',
    help: 'replace a folder that Hemline wrote',
    flag: { heading: 'Writing' },
    control: { label: 'Replace an earlier output', place: 'Output options' },
    local: true,
  }),
};
