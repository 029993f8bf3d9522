// Joins each split's lists end to end, and cuts them into rows of one length.
import * as z from 'zod';
import { MAX_ROW_BYTES } from '../../base/limits.js';
import { listed, quoted } from '../../base/wording.js';
import { columnIn, type Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { isNullRow } from '../../columns/rows.js';
import { valuesOf } from '../../columns/values.js';
import { countUp } from '../../columns/vectors.js';
import { concatColumns } from '../../values/concat-rows.js';
import { itemsOf, listsOf, pickRanges } from '../../values/pick-rows.js';
import { columnName, defineStep, type Gathered, type RowsOfSplit } from '../kind.js';
import { findGroup, groupLengths } from './group.js';

function segmentNames(column: string): [ids: string, positions: string] {
  return [`${column}_segment_ids`, `${column}_positions`];
}

/** The items that have yet to fill a row. */
class Pending {
  count = 0;
  #parts: { columns: Column[] }[] = [];
  /** For each list that has items here, its row in the split and the number of those items. */
  #lists: { row: number; items: number }[] = [];

  /** The columns are of lists, which have the same lengths in each. */
  add(columns: readonly Column[], firstRow: number): void {
    const { offsets } = columns[0]!.levels[0]!;
    for (let row = 0; row < offsets.length - 1; row++) {
      const items = offsets[row + 1]! - offsets[row]!;
      if (items > 0) this.#lists.push({ row: firstRow + row, items });
    }
    this.#parts.push({ columns: columns.map(itemsOf) });
    this.count += offsets.at(-1)!;
  }

  /** The first `count` items, as rows of `length` with their segment ids and positions. */
  take(count: number, length: number, names: readonly string[]): Gathered {
    const all = concatColumns(this.#parts);
    const between = (start: number, end: number): Column[] =>
      all.map((column) => pickRanges(column, Int32Array.of(start), Int32Array.of(end)));
    this.#parts = [{ columns: between(count, this.count) }];
    this.count -= count;

    const rows = Math.ceil(count / length);
    const [ids, positions] = [new Int32Array(count), new Int32Array(count)];
    const firstRows = new Float64Array(rows);
    let used = 0;
    for (let at = 0, segment = 0; at < count;) {
      const list = this.#lists[used]!;
      if (at % length === 0) [firstRows[at / length], segment] = [list.row, 0];
      const items = Math.min(list.items, length - (at % length));
      ids.fill(++segment, at, at + items);
      for (let position = 0; position < items; position++) positions[at++] = position;
      if ((list.items -= items) === 0) used++;
    }
    this.#lists = this.#lists.slice(used);

    const offsets = countUp(rows + 1, length).fill(count, rows);
    const derived = [ids, positions].map((own, at): Column => ({
      name: names[at]!,
      dtype: 'int32',
      levels: [],
      values: valuesOf('int32', own),
    }));
    const columns = [...between(0, count), ...derived].map((own) => listsOf(own, offsets));
    return { columns, firstRows };
  }
}

export const concat = defineStep({
  name: 'concat',
  primitive: 'gather',
  summary:
    "Joins each split's lists end to end, and cuts them into rows of one length, with segment ids and positions. The column's group follows it, and other columns are left out.",
  examples: ['concat: {column: text, length: 1024}'],
  settings: z.strictObject({
    column: columnName.describe('the column of lists, such as token ids'),
    length: z
      .int()
      .min(1)
      .max(MAX_ROW_BYTES / 16)
      .describe('the length of each new row, except the last of each split'),
  }),
  columns(names, { column }) {
    names.reshape(column);
    for (const name of segmentNames(column)) names.add(name);
  },
  async prepare({ column: name, length }, context) {
    const rows = await context.allRows();
    const group = findGroup(rows, name, context, false);
    const [idsName, positionsName] = segmentNames(name);
    const kept = new Set([...group.map((own) => own.name), idsName, positionsName]);
    const others = rows.columns.filter((own) => !kept.has(own.name));
    if (others.length > 0)
      context.job.notice(
        `${context.label} leaves out ${listed(others.map((own) => quoted(own.name)))}, since a new row holds parts of several old ones.`,
      );
    const varying: Partial<ColumnInfo> = { sequenceAxes: ['varying'], ends: undefined };
    return {
      traits: new Map<string, Partial<ColumnInfo>>([
        ...group.map((own) => [own.name, { ...varying, isPointedInto: undefined }] as const),
        [idsName, { ...varying, padValue: 0, marksSegments: true }],
        [positionsName, { ...varying, sharesPadValue: true, padValue: 0, marksSegments: true }],
      ]),
      columns(names) {
        names.keepOnly(names.names.filter((own) => kept.has(own)));
        names.reshapeOnly(group.map((own) => own.name));
      },
      check(batch, fail) {
        groupLengths(batch, group, fail);
        const column = columnIn(batch, name);
        for (let row = 0; row < batch.rows; row++)
          if (isNullRow(column, row))
            fail(row, `${quoted(name)} is null. Correct the row, or filter it out first.`);
      },
      async *gather(split: RowsOfSplit) {
        const pending = new Pending();
        const names = [idsName, positionsName];
        let firstRow = 0;
        for (const batch of split.batches()) {
          pending.add(
            group.map((own) => columnIn(batch, own.name)),
            firstRow,
          );
          firstRow += batch.rows;
          const whole = pending.count - (pending.count % length);
          if (whole > 0) yield pending.take(whole, length, names);
        }
        if (pending.count > 0) yield pending.take(pending.count, length, names);
      },
    };
  },
});
