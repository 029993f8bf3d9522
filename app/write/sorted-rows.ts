// Notices training rows that are sorted by a class, where the loader's shuffle cannot undo that.
import { TRAINING_SPLIT } from '../base/conventions.js';
import { countsOf } from '../base/lists.js';
import { MOST_OPEN_SHARDS, RECORD_OVERHEAD_BYTES, SHUFFLE_BYTES } from '../base/shuffle-buffer.js';
import { counted, percent, quoted } from '../base/wording.js';
import type { Batch } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { isFloat } from '../columns/dtype.js';
import type { Notice } from '../config/advice.js';
import type { Shard } from '../folder/manifest.js';
import { cellReader, type Cell } from '../values/cell.js';

const [MOST_SAMPLES, MOST_COLUMNS] = [16_384, 32];
/** A longer text is no class, and only its length is kept. */
const LONGEST_TEXT = 100;
/** A buffer that holds this share of the rows mixes them well, in whatever order they are. */
const ENOUGH_HELD = 0.8;
/** With this many shards open for each class, each class comes in about its own share. */
const SHARDS_FOR_EACH_CLASS = 4;

/** The single values of evenly spaced training rows, in their order. */
export class RowSample {
  readonly #columns: { index: number; name: string; values: Cell[] }[];
  readonly #training: number;
  #stride = 1;
  /** Counted from the start of the next batch. */
  #next = 0;

  constructor({ columns, splitRows }: DatasetStructure) {
    this.#training = [...splitRows.keys()].indexOf(TRAINING_SPLIT);
    this.#columns = [...columns.entries()]
      .filter(([, { rank, dtype }]) => rank === 0 && !isFloat(dtype) && dtype !== 'bytes')
      .slice(0, MOST_COLUMNS)
      .map(([index, { name }]) => ({ index, name, values: [] }));
  }

  add({ rows, columns, split, splits }: Batch): void {
    const readers = this.#columns.map(({ index }) => cellReader(columns[index]!));
    for (; this.#next < rows && readers.length > 0; this.#next += this.#stride) {
      if (splits ? splits[this.#next] !== this.#training : split !== TRAINING_SPLIT) continue;
      for (let at = 0; at < readers.length; at++) {
        const cell = readers[at]!(this.#next);
        const { values } = this.#columns[at]!;
        values.push(typeof cell === 'string' && cell.length > LONGEST_TEXT ? cell.length : cell);
      }
      if (this.#columns[0]!.values.length < MOST_SAMPLES) continue;
      for (const own of this.#columns) own.values = own.values.filter((_, at) => at % 2 === 1);
      this.#stride *= 2;
    }
    this.#next -= rows;
  }

  /** The columns whose equal values lie together, with how many values each has. */
  sortedColumns(): { name: string; classes: number }[] {
    return this.#columns.flatMap(({ name, values }) => {
      const counts = countsOf(values);
      const changes = values.filter((value, at) => at > 0 && value !== values[at - 1]).length;
      const byChance = [...counts.values()].reduce(
        (sum, count) => sum + count * (1 - count / values.length),
        0,
      );
      const isSorted = counts.size > 1 && changes < 2 * counts.size && changes * 4 < byChance;
      return isSorted ? { name, classes: counts.size } : [];
    });
  }
}

/** `recordBytes` is the size of the training records before any compression. */
export function sortedRowsNotices(
  sample: RowSample,
  shards: readonly Shard[],
  recordBytes: number,
): Notice[] {
  const training = shards.filter(({ split }) => split === TRAINING_SPLIT);
  const records = training.reduce((sum, shard) => sum + shard.records, 0);
  const held = SHUFFLE_BYTES / (recordBytes + records * RECORD_OVERHEAD_BYTES);
  if (held >= ENOUGH_HELD) return [];
  const buckets = new Set(training.map(({ bucket }) => bucket)).size;
  const open = Math.min(MOST_OPEN_SHARDS, training.length / buckets);
  const sorted = sample
    .sortedColumns()
    .find(({ classes }) => open < classes * SHARDS_FOR_EACH_CLASS);
  if (!sorted) return [];
  return [
    {
      text: `The training rows are sorted by ${quoted(sorted.name)}. The loader's shuffle holds ${percent(held)} of them at a time, and reading ${counted(training.length, 'shard')} in turns cannot make up for that, so batches would be badly mixed. Pass --shuffle to write the rows in a random order.`,
      column: sorted.name,
      fixes: [{ label: 'Shuffle the rows', change: { shuffle: true } }],
    },
  ];
}
