// How many rows have each value of the label.
import { splitsOf } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';

type Labels = NonNullable<DatasetStructure['labels']>;

export interface LabelProfile {
  column: string;
  /** The commonest first. A value is JSON, and `bySplit` follows the order of the profile's splits. */
  values: { value: string; rows: number; bySplit: number[] }[];
}

export function countCodes({ values, sets }: Labels): number {
  return (sets ?? values).length;
}

/** Turns totals by label code into totals by value. A row counts for each of its labels. */
export function totalsByValue({ values, sets }: Labels, byCode: Float64Array): Float64Array {
  if (!sets) return byCode;
  const totals = new Float64Array(values.length);
  for (const [code, set] of sets.entries())
    for (const value of set) totals[value]! += byCode[code]!;
  return totals;
}

export function profileLabel(data: DatasetStructure, labels: Labels): LabelProfile {
  const names = [...data.splitRows.keys()];
  const byCode = names.map(() => new Float64Array(countCodes(labels)));
  for (const batch of data.structures()) {
    const [splits, codes] = [splitsOf(batch, names), batch.codes!.label!];
    for (let row = 0; row < batch.rows; row++) byCode[splits[row]!]![codes[row]!]!++;
  }
  const totals = byCode.map((own) => totalsByValue(labels, own));
  const values = labels.values.map((value, at) => {
    const bySplit = totals.map((own) => own[at]!);
    return { value, rows: bySplit.reduce((sum, rows) => sum + rows), bySplit };
  });
  return {
    column: labels.column,
    values: values.filter(({ rows }) => rows > 0).toSorted((a, b) => b.rows - a.rows),
  };
}
