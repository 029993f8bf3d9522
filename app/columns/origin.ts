import { pick } from './vectors.js';

/**
 * Where some rows came from. Lines and numbers count from 1, and have an entry for each row. Among
 * rows from several kinds of file, an entry is NaN where a row's file has no such number.
 */
export interface Origin {
  file: string;
  /** Given where each row is a file of its own. */
  files?: string[];
  lines?: Float64Array;
  /** Given where a line does not tell one row from the next. */
  numbers?: Float64Array;
  unit?: 'row' | 'record';
  /** For each step that turned one row into several, the position of each row among those. */
  items?: Int32Array[];
}

export function fileOf({ file, files }: Origin, row: number): string {
  return files?.[row] ?? file;
}

/** Such as "train.jsonl line 812", "old.tfrecord record 3" or "a.json row 2, item 4". */
export function placeOf(origin: Origin, row: number, line = origin.lines?.[row]): string {
  const parts = [
    ...(line ? [`line ${line}`] : []),
    ...(origin.numbers?.[row] ? [`${origin.unit ?? 'row'} ${origin.numbers[row]}`] : []),
    ...(origin.items ? [`item ${origin.items.map((own) => own[row]).join('.')}`] : []),
  ];
  return parts.length > 0 ? `${fileOf(origin, row)} ${parts.join(', ')}` : fileOf(origin, row);
}

export function numbersFrom(first: number, count: number): Float64Array {
  const numbers = new Float64Array(count);
  for (let at = 0; at < count; at++) numbers[at] = first + at;
  return numbers;
}

export function numbersAfter(first: number, steps: Int32Array): Float64Array {
  const numbers = new Float64Array(steps.length);
  for (let at = 0; at < steps.length; at++) numbers[at] = first + steps[at]!;
  return numbers;
}

export function originOfRows(origin: Origin, rows: Int32Array): Origin {
  const pickNumbers = (all?: Float64Array): Float64Array | undefined => {
    if (!all) return undefined;
    const picked = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) picked[at] = all[rows[at]!]!;
    return picked;
  };
  return {
    ...origin,
    files: origin.files && Array.from(rows, (row) => origin.files![row]!),
    lines: pickNumbers(origin.lines),
    numbers: pickNumbers(origin.numbers),
    items: origin.items?.map((own) => pick(own, rows)),
  };
}
