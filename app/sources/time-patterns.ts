// Looks in the rows that are read for signs that they are events, or are in time order. It sees only
// a sample, so what it finds leads to a notice and decides nothing.
import { TRAINING_SPLIT } from '../base/conventions.js';
import type { Column } from '../columns/batch.js';
import type { TimePatterns } from '../columns/dataset.js';
import { isFloat } from '../columns/dtype.js';
import { partsOfUnit, type Traits } from '../columns/traits.js';
import { countUp } from '../columns/vectors.js';
import type { ParsedBatch } from '../spill/spill.js';
import { cellReader, type Cell } from '../values/cell.js';
import { instantOf } from '../values/iso-time.js';
import { pickRows } from '../values/pick-rows.js';

const FIRST_ROWS = 2000;
const FIRST_COLUMNS = 24;
/** How many rows of each batch are looked at for their order. */
const ROWS_OF_BATCH = 32;
const LEAST_ROWS = 6;
export const TIME_NAME =
  /(^|[^a-z])(time(stamp|step)?|date(time)?|ts|t|cycles?|step|hour|day|frame|(created|updated).?at)(.?(s|ms|utc|idx|id))?$/;
export const KEY_NAME =
  /^(user|uid|customer|client|visitor|account|member|session|patient|subject|stay|unit|engine|machine|device|sensor|station|store|series|case|trip|track)([^a-z]?(id|no|nr|number|name))?$/;

interface Sampled {
  name: string;
  cells: Cell[];
  /** The cells as numbers that sort as they do, if all are numbers or times. */
  numbers?: number[];
  isTime: boolean;
  mayBeKey: boolean;
}

/** A number as it is, an ISO 8601 time in seconds, and NaN for anything else. */
export function numberOf(cell: Cell): number {
  if (typeof cell === 'string') return instantOf(cell)?.seconds ?? NaN;
  return typeof cell === 'number' || typeof cell === 'bigint' ? Number(cell) : NaN;
}

function cellsOf(column: Column, rows: Int32Array): Cell[] {
  const cellAt = cellReader(pickRows(column, rows));
  return Array.from(rows, (_, row) => cellAt(row));
}

export function plainName(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
}

function sample(column: Column, rows: number, { timeUnit }: Traits): Sampled {
  const { name, values } = column;
  const cells = cellsOf(column, countUp(Math.min(rows, FIRST_ROWS)));
  const isOrdered = cells.every((cell) => !Number.isNaN(numberOf(cell)));
  const isTime =
    isOrdered &&
    (values.offsets !== undefined || timeUnit !== undefined || TIME_NAME.test(plainName(name)));
  const mayBeKey =
    !isTime && !isFloat(values.dtype) && values.dtype !== 'bool' && values.dtype !== 'bytes';
  return { name, cells, numbers: isOrdered ? cells.map(numberOf) : undefined, isTime, mayBeKey };
}

/** How each row's number differs from that of the last row with the same key. */
function stepsWithin(keys: readonly Cell[], numbers: readonly number[]): number[] {
  const last = new Map<Cell, number>();
  return keys.flatMap((key, row) => {
    const before = last.get(key);
    last.set(key, numbers[row]!);
    return before === undefined ? [] : numbers[row]! - before;
  });
}

function rises(numbers: readonly number[]): boolean {
  return numbers.every((number, row) => row === 0 || number > numbers[row - 1]!);
}

function findEvents(columns: readonly Sampled[]): TimePatterns['events'] {
  const time = columns.find(({ isTime }) => isTime);
  const keys = columns.filter(
    ({ mayBeKey, cells }) => mayBeKey && new Set(cells).size < cells.length,
  );
  const named = keys.find(({ name }) => KEY_NAME.test(plainName(name)));
  if (time && named) return { by: named.name, order: time.name };
  if (time && rises(time.numbers!)) return { order: time.name };
  // Without telling names, a key shows in a time or a counter that starts again for each of its values.
  for (const order of time ? [time] : columns.filter(({ numbers }) => numbers && !rises(numbers)))
    for (const { name, cells } of keys.filter(
      (key) => time ?? columns.indexOf(key) < columns.indexOf(order),
    )) {
      const steps = stepsWithin(cells, order.numbers!);
      if (steps.length * 2 >= cells.length && steps.every((step) => (time ? step > 0 : step === 1)))
        return { by: name, order: order.name };
    }
  const id = keys.find(({ name }) => /(^|[^a-z])id$/.test(plainName(name)));
  return time && id && { by: id.name, order: time.name };
}

export class TimePatternFinder {
  #events?: TimePatterns['events'];
  #time?: { name: string; traits: Traits; isRising: boolean; samples: [row: number, cell: Cell][] };
  #areNumbers = false;
  #rows = 0;
  readonly #files = new Set<string>();

  add(
    { rows, split, origin, columns: all }: ParsedBatch,
    traitsOf: (name: string) => Traits,
  ): void {
    if (split !== TRAINING_SPLIT || rows === 0 || origin.files) return;
    const columns = all
      .slice(0, FIRST_COLUMNS)
      .filter(
        ({ levels, dtype }) => levels.length === 0 && dtype !== 'null' && dtype !== 'struct',
      ) as Column[];
    if (this.#rows === 0) {
      const sampled = columns.map((column) => sample(column, rows, traitsOf(column.name)));
      const name = sampled.find(({ isTime }) => isTime)?.name;
      if (name !== undefined)
        this.#time = { name, traits: traitsOf(name), isRising: true, samples: [] };
      if (rows >= LEAST_ROWS && all.length > 1) this.#events = findEvents(sampled);
      this.#areNumbers = sampled.every(({ numbers }) => numbers) && sampled.length > 0;
    }
    const time = this.#time;
    const column = time?.isRising && columns.find(({ name }) => name === time.name);
    if (time && column) {
      const count = Math.min(rows, this.#rows === 0 ? FIRST_ROWS : ROWS_OF_BATCH);
      const places = countUp(count).map((at) => Math.round((at * (rows - 1)) / (count - 1 || 1)));
      for (const [at, cell] of cellsOf(column, places).entries()) {
        time.isRising &&= numberOf(cell) >= numberOf(time.samples.at(-1)?.[1] ?? cell);
        time.samples.push([this.#rows + places[at]!, cell]);
      }
    }
    this.#rows += rows;
    this.#files.add(origin.file);
  }

  finish(): TimePatterns {
    const [time, files] = [this.#time, [...this.#files]];
    const folders = new Set(files.map((file) => file.replace(/[^/\\]*$/, '')));
    // Files whose times start again, or files of bare numbers in several folders, are recordings.
    const areRecordings =
      files.length > 2 &&
      this.#rows >= LEAST_ROWS * files.length &&
      this.#events?.by === undefined &&
      (time ? !time.isRising : this.#areNumbers && folders.size > 1 && !files[0]!.includes('='));
    const events = areRecordings ? { order: time?.name, byFile: true } : this.#events;
    const { samples = [] } = time ?? {};
    if (!time?.isRising || this.#rows < LEAST_ROWS || samples[0]![1] === samples.at(-1)![1])
      return { events };
    const written = (cell: Cell): string | number | bigint => {
      const unit = time.traits.timeUnit;
      if (!unit?.endsWith('1970')) return cell as string | number | bigint;
      const milliseconds = (BigInt(cell as number) * partsOfUnit(unit).nanoseconds) / 10n ** 6n;
      return new Date(Number(milliseconds)).toJSON() ?? cell;
    };
    const percentiles = Array.from({ length: 100 }, (_, percent) =>
      written((samples.find(([row]) => row * 100 >= percent * this.#rows) ?? samples.at(-1)!)[1]),
    );
    return { events, timeOrder: { column: time.name, percentiles } };
  }
}
