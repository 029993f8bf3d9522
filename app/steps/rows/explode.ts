import * as z from 'zod';
import { counted, listed, quoted } from '../../base/wording.js';
import { columnIn, type Column } from '../../columns/batch.js';
import { differences, pick } from '../../columns/vectors.js';
import { itemsOf, pickRows } from '../../values/pick-rows.js';
import { COLUMN_LIST_HELP, defineStep, someColumns } from '../kind.js';

/** Item `items[r]` of the list in row `parents[r]`, as row r. */
function pickItems(column: Column, parents: Int32Array, items: Int32Array): Column {
  const [outer, ...levels] = column.levels;
  if (!outer) return pickRows(column, parents);
  const places = pick(outer.offsets, parents).map((start, row) => start + items[row]!);
  const picked = pickRows(itemsOf(column), places);
  if (!column.shapes || levels.length < 2) return picked;
  // An item of a tensor has the tensor's shape without its first axis.
  const shapes = new Int32Array(parents.length * levels.length).map(
    (_, at) =>
      column.shapes![
        parents[Math.floor(at / levels.length)]! * column.levels.length + 1 + (at % levels.length)
      ]!,
  );
  return { ...picked, shapes };
}

export const explode = defineStep({
  name: 'explode',
  primitive: 'expand',
  summary:
    'Gives a row for each item of a list, or of every column under that prefix. The other columns repeat, and the names stay. An empty list gives no row.',
  examples: ['explode: paragraphs', 'explode: [words, tags]'],
  settings: z.strictObject({
    columns: someColumns.describe(`${COLUMN_LIST_HELP}; several must be equally long in each row`),
  }),
  shorthand: 'columns',
  columns: (names, { columns }) => names.reshape(...names.match(columns)),
  prepare(_, { columns, columnsRead, unfit, job, label }) {
    const [lead, ...others] = columnsRead.filter(({ rank }) => rank > 0).map(({ name }) => name);
    if (lead === undefined) throw unfit(columnsRead[0]!, 'lists');
    // The lists that are repeated whole, although they have been as long as the exploded one so far.
    let alike = columns
      .filter((info) => info.rank > 0 && !columnsRead.includes(info))
      .map(({ name }) => name);
    let hasSeveralItems = false;
    return {
      cause: 'empty',
      reason: `${quoted(lead)} is empty or null there`,
      traits: new Map(
        columnsRead.map(({ name, rank, sequenceAxes, features }) => [
          name,
          {
            ends: undefined,
            sequenceAxes: sequenceAxes?.slice(1),
            features: rank > 1 ? features : undefined,
          },
        ]),
      ),
      expand(batch, fail) {
        const lengthsOf = (name: string): Int32Array =>
          differences(columnIn(batch, name).levels[0]!.offsets);
        const counts = lengthsOf(lead);
        for (const name of others)
          lengthsOf(name).forEach((length, row) => {
            if (length !== counts[row])
              fail(
                row,
                `${quoted(lead)} has ${counted(counts[row]!, 'item')}, but ${quoted(name)} has ${length}. Correct the row, or explode them in separate steps.`,
              );
          });
        alike = alike.filter((name) =>
          lengthsOf(name).every((length, row) => length === counts[row]),
        );
        hasSeveralItems ||= counts.some((count) => count > 1);
        return {
          counts,
          columns: (parents, items) =>
            columnsRead.map(({ name }) => pickItems(columnIn(batch, name), parents, items)),
        };
      },
      finish() {
        if (alike.length > 0 && hasSeveralItems)
          job.notice(
            `${label} repeated ${listed(alike.map(quoted))} whole, although every row has as many items there as in ${quoted(lead)}. If the items belong together, name all of those columns in the step.`,
          );
        return undefined;
      },
    };
  },
});
