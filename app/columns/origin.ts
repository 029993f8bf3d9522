import { countUp } from './vectors.js';

/** Where some rows came from. Lines and numbers count from 1, and have an entry for each row. */
export interface Origin {
  file: string;
  /** Given where each row is a file of its own. */
  files?: string[];
  lines?: Float64Array;
  /** Given where a line does not tell one row from the next. */
  numbers?: Float64Array;
  unit?: 'row' | 'record';
}

export function fileOf({ file, files }: Origin, row: number): string {
  return files?.[row] ?? file;
}

/** Such as "train.jsonl line 812" or "old.tfrecord record 3". */
export function placeOf(origin: Origin, row: number, line = origin.lines?.[row]): string {
  const parts = [
    ...(line === undefined ? [] : [`line ${line}`]),
    ...(origin.numbers ? [`${origin.unit ?? 'row'} ${origin.numbers[row]}`] : []),
  ];
  return parts.length > 0 ? `${fileOf(origin, row)} ${parts.join(', ')}` : fileOf(origin, row);
}

export function numbersFrom(first: number, count: number): Float64Array {
  return numbersAfter(first, countUp(count));
}

export function numbersAfter(first: number, steps: Int32Array): Float64Array {
  const numbers = new Float64Array(steps.length);
  for (let at = 0; at < steps.length; at++) numbers[at] = first + steps[at]!;
  return numbers;
}

export function originOfRows(origin: Origin, rows: readonly number[]): Origin {
  const pick = (all?: Float64Array): Float64Array | undefined =>
    all && Float64Array.from(rows, (row) => all[row]!);
  return {
    ...origin,
    files: origin.files && rows.map((row) => origin.files![row]!),
    lines: pick(origin.lines),
    numbers: pick(origin.numbers),
  };
}
