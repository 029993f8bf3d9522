import { DataError, type Fix } from '../base/errors.js';
import { counted, grouped, quoted, shellWord } from '../base/wording.js';
import { leaveOut, readAs, RELEASE_AXES } from '../config/advice.js';
import type { RowFault } from '../system/native.js';

export const SKIP_REMEDY = 'To leave such rows out and count them, pass --bad-rows skip.';
export const ENCODING_REMEDY =
  'Save the file as UTF-8, or name its encoding, as in --encoding windows-1252.';

function mixesScalars({ found, expected }: Pick<RowFault, 'found' | 'expected'>): boolean {
  return !/list|object/.test(expected) && !/^(an? (list|object)|\[)/.test(found);
}

/** What is wrong with a row and how to mend it, as the sentences that follow its place. */
export function describeFault({ kind, column = '', found, expected }: RowFault): string {
  const name = quoted(column);
  const dtype = (as: string): string => `--dtype ${shellWord(`${column}=${as}`)}`;
  const verbatim = `if the column is plain text, pass --verbatim ${shellWord(column)}`;
  const unmix = mixesScalars({ found, expected })
    ? `Correct it, or read them all as text with ${dtype('string')}.`
    : 'Correct it, or leave the column out with --columns.';
  const descriptions: Record<RowFault['kind'], string> = {
    mixed: `${name} holds ${found}, where earlier values are ${expected}. ${unmix}`,
    outvoted: `${name} holds ${found}, where most values are ${expected}. ${unmix}`,
    'time-unit': `${name} holds ${found}, which is no whole int64 in ${expected}, the unit of the other rows. Correct it, or give another unit under time-units in a pipeline.`,
    'class-id': `${name} holds ${found}, but its file names only ${expected} classes. Correct it.`,
    axes: `${name} holds ${found}, where the pipeline has ${expected}. Correct it, or change the pipeline's axes.`,
    misfit: `${name} holds ${found}, which does not fit ${expected}. Correct it, or choose another --dtype.`,
    range:
      `${name} holds ${found}, which is beyond ${expected}. Read the column with ` +
      `${expected === 'int64' ? `${dtype('uint64')} or ` : ''}${dtype('string')}.`,
    duplicate: `${name} is given twice, and one value would be lost. Remove or rename one.`,
    limit: `this row passes the limit of ${expected} ${found}. Flatten it, or leave its column out with --columns.`,
    columns: `the rows pass the limit of ${expected} columns here. Choose fewer with --columns or, if keys are data, export them as a list.`,
    json: `this is not JSON: ${found}. Correct it.`,
    unlisted: `this ${found} has no row in ${expected}. Add one, with the ${found}'s path as its file_name, or move the ${found} away.`,
    'no-file': `the ${expected} ${quoted(found)} does not exist. Add it, or remove this row.`,
    annotation: found,
    encoding: `this is not UTF-8 text. ${ENCODING_REMEDY}`,
    point: `${name} holds ${found}, whose point may separate thousands, since decimals have commas. Save the numbers without it, or leave out --decimal.`,
    letters: `this record's sequence holds ${quoted(found)}, which does not start with a letter. Correct it, and start each record on a line of its own.`,
    fields: `this line has ${counted(Number(found), 'field')}, where the other words have ${expected}. Correct it, and separate all the fields in the same way.`,
    tuple:
      `this row has ${counted(Number(found), 'item')}, where most have ${expected}. ` +
      'Correct it or, if each row is one list, pass --format json-lists.',
    list: `${name} is a column of lists, but ${quoted(found)} is none: ${expected}. Correct it or, ${verbatim}.`,
    'stray-list': `${name} holds the list ${found}, where other cells are not lists. Correct them or, ${verbatim}.`,
    elided:
      `${name} holds ${found}, in which "..." stands for values that the export lost. ` +
      'Export the data again, with .tolist() on each array or as Parquet.',
    message:
      'this is not a tf.train.Example, a SequenceExample or a serialized tensor of a dtype that Hemline has. ' +
      'Rewrite the records as Examples with the program that knows their type.',
    cells:
      `this row has ${counted(Number(found), 'cell')}, where the table has ${expected}. Put quotes ` +
      'around a cell that holds the delimiter, name the right one with --delimiter or, if each line is one list, pass --format csv-lists.',
  };
  return descriptions[kind];
}

/** The settings that mend a fault. `names` are the columns that have been seen. */
export function fixesFor(fault: RowFault, names: readonly string[]): Fix[] {
  const { kind, column, expected } = fault;
  const asLists = (format: 'json-lists' | 'csv-lists'): Fix[] => [
    { label: 'Read each row as one list', change: { format } },
  ];
  if (kind === 'tuple') return asLists('json-lists');
  if (kind === 'cells') return asLists('csv-lists');
  if (!column) return [];
  const verbatim = { label: `Keep ${quoted(column)} as text`, change: { verbatim: [column] } };
  const asText = mixesScalars(fault) ? [readAs(column, 'string')] : [];
  const own: Partial<Record<RowFault['kind'], Fix[]>> = {
    mixed: asText,
    outvoted: asText,
    range: [...(expected === 'int64' ? [readAs(column, 'uint64')] : []), readAs(column, 'string')],
    misfit: [
      {
        label: `Detect the dtype of ${quoted(column)}`,
        change: {},
        forget: { setting: 'dtype', column },
      },
    ],
    axes: [RELEASE_AXES],
    list: [verbatim],
    'stray-list': [verbatim],
  };
  return [...(own[kind] ?? []), ...leaveOut(column, names)];
}

/**
 * Limits on the number of columns. The limit for columns `found` in the rows is lower than for
 * those `declared` by a schema, because each row may add keys that are null in all other rows.
 */
export const MOST_COLUMNS = { found: 10_000, declared: 50_000 };

export function checkColumnCount(count: number, most: number, place: string): void {
  if (count > most)
    throw new DataError(
      `${place}: there are over ${grouped(most)} columns, which is the limit. Choose some with --columns, or gather them into a list.`,
    );
}
