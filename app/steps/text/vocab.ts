// Strings, or integer labels, become ids.
import * as z from 'zod';
import { IGNORED_LABEL } from '../../base/conventions.js';
import { DataError } from '../../base/errors.js';
import { counted, grouped, listed, quoted } from '../../base/wording.js';
import { columnIn, type Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { isInteger } from '../../columns/dtype.js';
import { valuesOf } from '../../columns/values.js';
import { TRANSFORM_SETTINGS, type SettingsOf } from '../../config/transforms.js';
import { valueReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import {
  COLUMN_LIST_HELP,
  columnName,
  defineStep,
  someColumns,
  type Fail,
  type Operation,
} from '../kind.js';
import { holdsTags } from './aligned.js';
import { eachPlace, eachValue, idsOfValues, trainingValues } from './training-values.js';
import { textsOf, ValueTable } from './value-table.js';
import { readMapping, readStoredValues, type Mapping } from './vocab-file.js';
import { noticeEmptyClasses } from './vocab-notices.js';

/** The largest vocabulary to learn. It is well below the 2^24 entries that a Map can hold. */
const MOST_VALUES = 2 ** 22;

const IGNORED = String(IGNORED_LABEL);

/**
 * Learns a vocabulary from the training rows. Classes (scalars or aligned tags) are numbered from 0
 * in sorted order. Words are numbered from 2 by descending frequency, with 0 for padding and 1 for
 * unknown words.
 */
async function learn(names: readonly string[], context: StepContext): Promise<Mapping> {
  const rows = await context.allRows();
  const infos = names.map(context.column);
  const name = listed(names.map(quoted));
  const areLabels = infos.some(
    ({ hasIgnoredLabels, padValue }) => hasIgnoredLabels === true || padValue === IGNORED_LABEL,
  );
  const areWords =
    !areLabels && infos.some((info) => info.rank > 0 && !holdsTags(rows, info.name, context));
  const remedy = 'Give vocab a file of those to keep, or use tokenize.';
  const found = await trainingValues(names, context, {
    most: MOST_VALUES,
    remedy,
    byFrequency: areWords,
  });
  const values = areLabels ? found.filter((value) => value !== IGNORED) : found;
  if (values.length === 0)
    throw new DataError(
      `${name} has no values in the training split to make a vocabulary of. Give one, as vocab:PATH.`,
    );
  if (!areWords) noticeEmptyClasses(names[0]!, values, context.job, 'vocab');
  return areWords ? { values, first: 2, unknown: 1 } : { values, first: 0, unknown: 'error' };
}

async function holdsAny(
  names: readonly string[],
  values: ReadonlySet<string>,
  context: StepContext,
): Promise<boolean> {
  let found = false;
  for (const batch of (await context.allRows()).batches()) {
    const rows = new Uint8Array(batch.rows).fill(1);
    for (const name of names)
      eachValue(columnIn(batch, name), rows, (text) => (found ||= values.has(text)));
    if (found) break;
  }
  return found;
}

type Settings = SettingsOf<'vocab'> & { column?: string; columns?: string[] };

async function prepareVocab(
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'map'>> {
  const { job, columnsRead: infos } = context;
  const names = infos.map(({ name }) => name);
  const [subject, column] = [listed(names.map(quoted)), names[0]];
  for (const info of infos)
    if (info.dtype !== 'string' && !isInteger(info.dtype))
      throw context.unfit(info, 'strings or integers');
  const listedValues =
    given.values ?? (given.stored === undefined ? undefined : await readStoredValues(given.stored));
  let found: Mapping;
  if (listedValues) found = { values: listedValues, first: 0, unknown: 'error' };
  else if (given.path === undefined) found = await learn(names, context);
  else found = await readMapping(given.path, (own) => holdsAny(names, own, context), job);
  const { values } = found;
  const { first = found.first, unknown = found.unknown } = given;
  const table = new ValueTable(values);
  // A pinned vocabulary may repeat a value, as the file that it came from did.
  if (table.size < values.length && listedValues && given.learned === undefined) {
    const places = idsOfValues(values);
    const twice = values.find((value, at) => places.get(value) !== at)!;
    throw new DataError(`The vocabulary of ${subject} has ${quoted(twice)} twice. Remove one.`);
  }
  const keepsIgnored = infos.every(({ dtype }) => isInteger(dtype));
  const pad = values.find((value) => /^(\[PAD\]|<pad>)$/i.test(value));
  const listedUnder = context.from === 'steps' ? 'steps' : 'transforms';
  const isLearned = !listedValues && given.path === undefined;
  const padValue = pad === undefined ? undefined : first + values.lastIndexOf(pad);
  // The tags of a tokenizer keep their padding, and the special tokens at their ends.
  const traitsOf = (info: ColumnInfo): Partial<ColumnInfo> => ({
    padValue,
    holdsIds: true,
    sequenceAxes: info.sequenceAxes,
    ...(info.padValue === IGNORED_LABEL && { padValue: IGNORED_LABEL, ends: info.ends }),
  });
  let [unknowns, knowns] = [0, 0];

  function idsOf(own: Column, rows: number, fail: Fail): Column {
    const result = new Int32Array(own.values.length);
    const [places, valueAt] = [table.placesOf(textsOf(own.values)), valueReader(own.values)];
    eachPlace(own, new Uint8Array(rows).fill(1), (at, row) => {
      const isIgnored = places[at]! < 0 && keepsIgnored && valueAt(at) === IGNORED_LABEL;
      const id = places[at]! >= 0 ? first + places[at]! : isIgnored ? IGNORED_LABEL : undefined;
      if (id === undefined && unknown === 'error') {
        const spare = first + values.length;
        fail(
          row,
          `${quoted(own.name)} holds ${quoted(String(valueAt(at)).slice(0, 60))}, which is not in its vocabulary. Give vocab a file that has it, or an id as its "unknown" in the pipeline.`,
          [context.changed(`Give unknown values the id ${spare}`, { unknown: spare }).fix],
        );
      } else if (id === undefined) unknowns++;
      else knowns++;
      result[at] = id ?? Number(unknown);
    });
    return { ...own, dtype: 'int64', values: valuesOf('int32', result) };
  }

  return {
    traits: new Map(infos.map((info) => [info.name, traitsOf(info)])),
    map: (batch, fail) => names.map((name) => idsOf(columnIn(batch, name), batch.rows, fail)),
    close: () => table.close(),
    finish() {
      if (given.path !== undefined && knowns === 0 && unknowns > 0)
        throw new DataError(
          `No value of ${subject} is in ${given.path}, whose first line is ${quoted(values[0]!.slice(0, 60))}. Give vocab a file with one value a line, as the column spells them.`,
        );
      if (isLearned)
        job.notice({
          text: `${subject}: the ids ${grouped(first)} to ${grouped(first + values.length - 1)} are ${listed(
            values,
            4,
            (value) => quoted(value.slice(0, 20)),
          )}. The manifest lists them all, under ${quoted(listedUnder)}.`,
          column,
        });
      if (unknowns > 0)
        job.notice({
          text: `${subject}: ${counted(unknowns, 'value')} not in the vocabulary got the id ${unknown}.`,
          column,
        });
      return {
        columns: given.columns && names,
        path: undefined,
        stored: undefined,
        first,
        unknown,
        values,
        learned: given.learned ?? (isLearned && context.trainingMark),
      };
    },
  };
}

export const vocab = defineStep({
  name: 'vocab',
  primitive: 'map',
  summary:
    'Turns strings or integer labels into ids, by a file or by the values of the training split.',
  examples: [
    'vocab: label',
    'vocab: {column: words, path: vocab.txt}',
    'vocab: {columns: [history, next]}',
  ],
  settings: z
    .strictObject({
      column: columnName.optional().describe('the column of strings or integers'),
      columns: someColumns
        .optional()
        .describe(
          `use this in place of column to give several one vocabulary; give ${COLUMN_LIST_HELP}`,
        ),
      ...TRANSFORM_SETTINGS.vocab,
    })
    .refine(
      ({ column, columns }) => (column === undefined) !== (columns === undefined),
      'it needs the setting column, or else columns',
    ),
  shorthand: 'column',
  columns(names, { column, columns }) {
    for (const name of columns ? names.match(columns) : [column!]) names.replace(name);
  },
  files: ({ path, stored }, locate) => ({
    path: path && locate(path),
    stored: stored && locate(stored),
  }),
  learns: ['values', 'stored'],
  prepare: prepareVocab,
});
