// Settles the data set's columns once every row has been read.
import { DataError, MissingColumn, UsageError } from '../base/errors.js';
import { counted, listed, quoted, shellWord } from '../base/wording.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { isSelected, isWithin, selectColumns } from '../columns/names.js';
import { FORGET_COLUMNS, readAs } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import type { Job } from '../system/job.js';
import type { SchemaUnifier } from './schema-unifier.js';

function checkNames(
  columns: readonly ColumnInfo[],
  leftOut: readonly string[],
  config: Config,
): void {
  const names = columns.map(({ name }) => name);
  const known = new Set(names);
  const missing =
    config.columns?.find(
      (parent) => !known.has(parent) && !names.some((name) => isWithin(name, parent)),
    ) ??
    [...config.dtype.keys(), ...config.verbatim].find(
      (name) => isSelected(name, config.columns) && !known.has(name),
    );
  if (missing === undefined) return;
  const problem = `${listed(config.sources, 3) || 'The source'} has no column ${quoted(missing)}. It has ${listed([...names, ...leftOut].map(quoted), 30)}.`;
  const options = { fixes: [FORGET_COLUMNS], cause: new MissingColumn(missing, names) };
  throw config.axes?.has(missing)
    ? new DataError(`${problem} Add the column, or take it out of the pipeline's columns.`, options)
    : new UsageError(problem, options);
}

function dtypeFlag(name: string, dtype: string): string {
  return `--dtype ${shellWord(`${name}=${dtype}`)}`;
}

export function noticeRounding(
  { name, dtype, rounded }: ColumnInfo,
  config: Config,
  job: Job,
): void {
  if (rounded === 0) return;
  job.notice({
    text: `${quoted(name)}: ${dtype} rounds ${counted(rounded, 'value')}. ${dtypeFlag(name, 'float64')} keeps the digits.`,
    column: name,
    // A requested dtype is applied while reading, so the rounded rows cannot be found afterwards.
    rows: config.dtype.has(name) ? undefined : { kind: 'rounded', column: name },
    fixes: [readAs(name, 'float64')],
  });
}

/** The columns as the rows so far show them. */
export function columnsSoFar(unifier: SchemaUnifier, config: Config): ColumnInfo[] {
  const { types, traits, keepsDigits } = unifier;
  const names = [...types.keys()];
  const leaves = [...types.values()].filter(({ name, kind }) =>
    kind ? kind !== 'objects' : !names.some((other) => other !== name && isWithin(other, name)),
  );
  return selectColumns(leaves, config.columns).map((type) => {
    const info = {
      ...type.info(config.length.named.has(type.name)),
      ...traits.traitsOf(type.name),
      ...(keepsDigits && type.reading === 'plain' && { isFromCells: true }),
    };
    if (!keepsDigits || !type.hasFloatsFromText) return info;
    return { ...info, dtype: 'float64', narrowsTo: 'auto', rounded: type.float32Changes };
  });
}

export function settleColumns(unifier: SchemaUnifier, config: Config, job: Job): ColumnInfo[] {
  const columns = columnsSoFar(unifier, config);
  const leftOut = [...unifier.unwanted];
  // With steps, `dtype` may name columns that they create, so its names are checked with the steps.
  checkNames(columns, leftOut, unifier.keepsDigits ? { ...config, dtype: new Map() } : config);
  if (columns.length === 0)
    throw new DataError('The rows have no columns. Check that this is the right source.');

  for (const notice of unifier.traits.notices()) job.notice(notice);
  if (leftOut.length > 0)
    job.notice(
      `Left out, as they are not among the columns to read: ${listed(leftOut.map(quoted))}.`,
    );
  for (const info of columns) {
    if (!info.narrowsTo) noticeRounding(info, config, job);
    const { name, dtype, untyped } = info;
    if (untyped)
      job.notice({
        text: `${quoted(name)} has no value to show its type, and is ${dtype}. ${dtypeFlag(name, 'T')} sets another.`,
        column: name,
      });
  }
  return columns;
}
