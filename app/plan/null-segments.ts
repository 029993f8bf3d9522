// The columns of a group share a pack's segments, so a null list cannot be left empty there. It
// becomes as many null values as the row has in the other columns, and those are then filled.
import { rowStarts, type Batch, type Structure } from '../columns/batch.js';
import { countUp, runningSums } from '../columns/vectors.js';
import { measureAxes } from '../profile/row-shapes.js';
import { strategyFor } from './strategies/list.js';
import { cellsOf, packedGroup, type Rules } from './types.js';

/** `lengths` are the rows' lengths on the one varying axis. Where a row grows, it had no values. */
function widened(
  structure: Structure,
  shape: readonly (number | null)[],
  lengths: Int32Array,
): { structure: Structure; places: Int32Array } {
  const rows = lengths.length;
  const axis = shape.indexOf(null);
  const lines = cellsOf(shape.slice(0, axis) as number[]);
  const listLengths = countUp(rows * lines).map((list) => lengths[Math.floor(list / lines)]!);
  let lists = rows;
  const levels = shape.map((length) => {
    const offsets = length === null ? runningSums(listLengths) : countUp(lists + 1, length);
    lists = offsets.at(-1)!;
    return { offsets };
  });
  const before = rowStarts(structure.levels, rows, shape.length);
  const after = rowStarts(levels, rows, shape.length);
  const places = new Int32Array(lists).fill(-1);
  const valid = new Uint8Array(lists);
  for (let row = 0; row < rows; row++) {
    for (let from = before[row]!, to = after[row]!; from < before[row + 1]!; from++, to++) {
      places[to] = from;
      valid[to] = structure.valid?.[from] ?? 1;
    }
  }
  return { structure: { levels, valid, shapes: undefined }, places };
}

/**
 * The batch as a pack holds it. For a column that grows, `moveValues` gives its new values: value i
 * is the old one at places[i], or anything where that is -1.
 */
export function withNullSegments<Part extends Structure>(
  batch: Batch<Part>,
  rules: Rules,
  moveValues?: (column: Part, places: Int32Array) => Partial<Part>,
): Batch<Part> {
  const hasNullLists = batch.columns.some(({ levels }) => levels.some(({ valid }) => valid));
  if (!strategyFor(rules).packs || rules.nulls !== 'fill' || !hasNullLists) return batch;
  const lengths = rules.columns.map(({ shape }, index) =>
    shape.includes(null)
      ? measureAxes(batch.columns[index]!, batch.rows, { empty: true })[shape.indexOf(null)]!
          .longest
      : undefined,
  );
  const longestInGroups = rules.dimensions.map((_, group) =>
    lengths
      .filter((own, index): own is Int32Array => packedGroup(rules.columns[index]!) === group)
      .reduce((most, own) => most.map((length, row) => Math.max(length, own[row]!))),
  );
  const columns = batch.columns.map((column, index) => {
    const longest = longestInGroups[packedGroup(rules.columns[index]!) ?? 0]!;
    if (!lengths[index]?.some((length, row) => length < longest[row]!)) return column;
    const { structure, places } = widened(column, rules.columns[index]!.shape, longest);
    return { ...column, ...structure, ...moveValues?.(column, places) };
  });
  return { ...batch, columns };
}
