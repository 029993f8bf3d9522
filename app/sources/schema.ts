// Settles the data set's columns once every row has been read.
import type { ColumnInfo } from '../columns/dataset.js';
import { isSelected, isWithin } from '../columns/names.js';
import type { Config } from '../config/schema.js';
import { DataError, UsageError } from '../errors.js';
import type { Job } from '../job.js';
import { counted, listed, quoted, shellWord } from '../wording.js';
import type { Admission } from './admission.js';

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
  throw config.axes?.has(missing)
    ? new DataError(`${problem} Add the column, or take it out of the pipeline's columns.`)
    : new UsageError(problem);
}

export function settleColumns(
  { types, unwanted }: Admission,
  config: Config,
  job: Job,
): ColumnInfo[] {
  const names = [...types.keys()];
  const place = (name: string): number =>
    config.columns?.findIndex((parent) => isWithin(name, parent)) ?? 0;
  const columns = [...types.values()]
    .filter(({ name, kind }) => {
      const isParent = kind
        ? kind === 'objects'
        : names.some((other) => other !== name && isWithin(other, name));
      return !isParent && isSelected(name, config.columns);
    })
    .toSorted((a, b) => place(a.name) - place(b.name))
    .map((type) => type.info(config.length.named.has(type.name)));
  const leftOut = [...unwanted];
  checkNames(columns, leftOut, config);
  if (columns.length === 0)
    throw new DataError('The rows have no columns. Check that this is the right source.');

  if (leftOut.length > 0)
    job.notice(
      `Left out, as they are not among the columns to read: ${listed(leftOut.map(quoted))}.`,
    );
  for (const { name, dtype, rounded, untyped } of columns) {
    const flag = (as: string): string => `--dtype ${shellWord(`${name}=${as}`)}`;
    if (rounded > 0) {
      job.notice(
        `${quoted(name)}: ${dtype} rounds ${counted(rounded, 'value')}. ${flag('float64')} keeps the digits.`,
      );
    }
    if (untyped)
      job.notice(
        `${quoted(name)} has no value to show its type, and is ${dtype}. ${flag('T')} sets another.`,
      );
  }
  return columns;
}
