// One batch of a column, seen as the items on its first axis.
import { descend, type Column } from '../columns/batch.js';
import { isFloat, isText } from '../columns/dtype.js';
import { native } from '../system/native.js';
import { castValues, numbersOf } from '../values/cast.js';

/**
 * A cell in comparable form: a number, a string's bytes as Latin-1, or null. It is undefined for an
 * integer that a JavaScript number cannot hold exactly.
 */
export type Probe = number | string | null | undefined;

function prober({
  dtype,
  values,
  valid,
}: Pick<Column, 'dtype' | 'values' | 'valid'>): (cell: number) => Probe {
  if (isText(dtype)) {
    const bytes = Buffer.from(values.data.buffer, values.data.byteOffset, values.data.length);
    const offsets = values.offsets!;
    return (cell) =>
      valid?.[cell] === 0 ? null : bytes.toString('latin1', offsets[cell], offsets[cell + 1]);
  }
  const { data, misfits } = native().castValues(
    isFloat(dtype) ? castValues(values, dtype) : values,
    'float64',
  );
  const numbers = numbersOf({ dtype: 'float64', length: values.length, data }, 'float64');
  const unknown = new Set(misfits);
  return (cell) =>
    valid?.[cell] === 0 ? null : unknown.size > 0 && unknown.has(cell) ? undefined : numbers[cell];
}

export function probeOf(column: Pick<Column, 'dtype' | 'values'>): Probe {
  return prober(column)(0);
}

export class Items {
  readonly column: Column;
  readonly valueAt: (cell: number) => Probe;

  constructor(column: Column) {
    this.column = column;
    this.valueAt = prober(column);
  }

  length(row: number): number {
    const { offsets } = this.column.levels[0]!;
    return offsets[row + 1]! - offsets[row]!;
  }

  /** The first cell of a row's item. */
  cellOf(row: number, item: number): number {
    const { levels } = this.column;
    return descend(levels, levels[0]!.offsets[row]! + item, 1, levels.length);
  }

  /** Whether every cell of a row's items from `from` to `to` holds `value`. */
  holdOnly(row: number, from: number, to: number, value: Probe): boolean {
    const [start, end] = [this.cellOf(row, from), this.cellOf(row, to)];
    if (from < to && (value === undefined || start === end)) return false;
    for (let cell = start; cell < end; cell++)
      if (!Object.is(this.valueAt(cell), value)) return false;
    return true;
  }
}

/** Looks up a batch's columns by name as Items, each built on first use. */
export function itemsIn(columns: readonly Column[]): (name: string) => Items {
  const made = new Map<string, Items>();
  return (name) => {
    if (!made.has(name)) made.set(name, new Items(columns.find((column) => column.name === name)!));
    return made.get(name)!;
  };
}
