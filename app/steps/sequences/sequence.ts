// Gathers events into a row for each key, with a list for each of the other columns.
import * as z from 'zod';
import { DataError } from '../../base/errors.js';
import { MAX_RANK, MAX_ROW_BYTES } from '../../base/limits.js';
import { quoted, size } from '../../base/wording.js';
import { columnIn, type Batch, type Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { valuesOf } from '../../columns/values.js';
import { countFrom, pick, plus, sortedStarts } from '../../columns/vectors.js';
import { splitShares } from '../../config/schema.js';
import { codeRanges, type CodedRows, type CodeRange } from '../../spill/code-ranges.js';
import { distinctValues, type DistinctValues } from '../../spill/distinct-values.js';
import { KeyTable } from '../../spill/key-table.js';
import { native } from '../../system/native.js';
import { numbersOf } from '../../values/cast.js';
import { cellJson, cellReader } from '../../values/cell.js';
import { freeValues } from '../../values/free.js';
import { listsOf, pickRows } from '../../values/pick-rows.js';
import { keysOf } from '../../values/row-keys.js';
import { sortWords } from '../../values/sort-words.js';
import { ColumnNames } from '../column-names.js';
import type { StepContext } from '../context.js';
import { checkKeys, checkPresent } from '../keys.js';
import {
  COLUMN_LIST_HELP,
  columnList,
  defineStep,
  type Fail,
  type Gathered,
  type Operation,
  type RowsOfSplit,
} from '../kind.js';
import { checkedInstants, requireTimes } from './times.js';

const settings = z.strictObject({
  by: columnList
    .optional()
    .describe(
      'the key columns, which say what sequence a row belongs to; without any, all the rows form one sequence',
    ),
  order: columnList
    .optional()
    .describe("the columns of numbers or ISO 8601 times to sort by; the source's order by default"),
  static: columnList
    .optional()
    .describe(`these keep one value for a whole sequence; give ${COLUMN_LIST_HELP}`),
});
type Settings = z.output<typeof settings>;

/** The columns that each setting names. */
type Roles = Record<keyof Settings, ColumnInfo[]>;

/** The rows with their keys' codes, and with their own numbers as a last column. */
function* codedRows(rows: RowsOfSplit, keys?: DistinctValues): Generator<CodedRows> {
  let first = 0;
  for (const batch of rows.batches()) {
    const values = valuesOf('int32', countFrom(first, batch.rows));
    const codes = keys?.codesOf(first, batch.rows) ?? new Int32Array(batch.rows);
    const free = (): void => {
      batch.free?.();
      freeValues([{ values }, { values: valuesOf('int32', codes) }]);
    };
    yield {
      codes,
      columns: [...batch.columns, { name: '', dtype: 'int32', levels: [], values }],
      free,
    };
    first += batch.rows;
  }
}

/** Where each code first occurs, given that they first occur in rising order. */
function firstPlaces({ codes, low, high }: CodeRange): Int32Array {
  const places = new Int32Array(high - low);
  for (let code = low, at = 0; code < high; code++)
    places[code - low] = at = codes.indexOf(code, at);
  return places;
}

/** Throws where a row's value is not that of its sequence's first row. `firsts` has those rows. */
function checkStatic(
  column: Column,
  info: ColumnInfo,
  firsts: Int32Array,
  placeOf: (row: number) => string,
  { label }: StepContext,
): void {
  const { keys, valid } = keysOf([column], [info], firsts.length);
  const table = new KeyTable();
  const numbers = table.numbersOf(keys, valid);
  table.close();
  const row = numbers.findIndex((number, at) => number !== numbers[firsts[at]!]);
  if (row < 0) return;
  const shown = (at: number): string => cellJson(cellReader(column)(at)).slice(0, 60);
  throw new DataError(
    `${placeOf(row)}: ${quoted(info.name)} is ${shown(row)}, but ${shown(firsts[row]!)} at ${placeOf(firsts[row]!)} in the same sequence. Correct it, or take it out of static in ${label}.`,
  );
}

function gatherRange(
  range: CodeRange,
  roles: Roles,
  rows: RowsOfSplit,
  context: StepContext,
): Gathered {
  const { codes, low, high } = range;
  const columns = range.columns.slice(0, -1);
  const numbers = numbersOf(range.columns.at(-1)!.values, 'int32');
  const named = ({ name }: ColumnInfo): Column => columns.find((own) => own.name === name)!;
  const firsts = firstPlaces(range);
  for (const info of roles.static)
    checkStatic(
      named(info),
      info,
      pick(firsts, plus(codes, -low)),
      (row) => rows.placeOf(numbers[row]!),
      context,
    );
  const order = native().orderByWords([
    codes,
    ...roles.order.flatMap((info) => sortWords(named(info).values)),
  ]);
  const offsets = sortedStarts(codes, order, low, high);
  const singles = new Set([...roles.by, ...roles.static].map(({ name }) => name));
  return {
    columns: columns.map((column) =>
      singles.has(column.name)
        ? pickRows(column, firsts)
        : listsOf(pickRows(column, order), offsets),
    ),
    firstRows: Float64Array.from(pick(numbers, firsts)),
  };
}

function firstRowOf(code: number, rows: Iterable<CodedRows>): number {
  let before = 0;
  for (const { codes } of rows) {
    if (codes.includes(code)) return before + codes.indexOf(code);
    before += codes.length;
  }
  return before;
}

function checkRows(batch: Batch, { by, order }: Roles, fail: Fail): void {
  checkKeys(batch, by, fail);
  for (const info of order) {
    const column = columnIn(batch, info.name);
    checkPresent(column, info, fail, 'Give the row a time, or filter it out first.');
    if (column.values.offsets) checkedInstants(column, batch.rows, fail);
  }
}

function prepareSequence(given: Settings, context: StepContext): Operation<Settings, 'gather'> {
  const { job, label, config } = context;
  const names = new ColumnNames(context.columns.map(({ name }) => name));
  const infosOf = (list: string[] = []): ColumnInfo[] => names.match(list).map(context.column);
  const roles = {
    by: infosOf(given.by),
    order: infosOf(given.order),
    static: infosOf(given.static),
  };
  const singles = new Set([...roles.by, ...roles.static].map(({ name }) => name));
  const lists = context.columns.filter(({ name }) => !singles.has(name));
  for (const role of ['by', 'order'] as const)
    for (const info of roles[role])
      if (info.rank > 0) throw context.unfit(info, 'single values', role);
  for (const info of roles.order) requireTimes(info, context, 'order');
  if (lists.length === 0)
    throw context.refusal('by and static name every column, so none is left to make lists of.');
  if (lists.some(({ rank }) => rank === MAX_RANK))
    throw context.refusal(`lists may be nested at most ${MAX_RANK} deep.`);
  let [events, sequences] = [0, 0];

  return {
    traits: new Map(
      lists.map(({ name, sequenceAxes = [] }) => [
        name,
        { sequenceAxes: ['varying', ...sequenceAxes], ends: undefined },
      ]),
    ),
    check: (batch, fail) => checkRows(batch, roles, fail),
    async *gather(rows) {
      const by = roles.by.map(({ name }) => name);
      const keys = by.length > 0 ? await distinctValues(rows, by, job) : undefined;
      const coded = (): Iterable<CodedRows> => codedRows(rows, keys);
      const checkSize = (code: number, sizeBytes: number): void => {
        if (sizeBytes <= MAX_ROW_BYTES) return;
        throw new DataError(
          `${rows.placeOf(firstRowOf(code, coded()))}: the sequence that starts here takes ${size(sizeBytes)}, over the limit of ${MAX_ROW_BYTES / 2 ** 20} MiB for a row. In ${label}, add a column to by that divides it, such as the day; or first filter it out, or select fewer columns.`,
        );
      };
      try {
        for await (const range of codeRanges(coded, 0, keys?.count ?? 1, { job, checkSize })) {
          events += range.codes.length;
          sequences += range.high - range.low;
          const gathered = gatherRange(range, roles, rows, context);
          range.free?.();
          yield gathered;
        }
      } finally {
        keys?.close();
      }
    },
    finish() {
      if (events === sequences && events > 1)
        job.notice(
          `${label}: no two rows have the same key, so every sequence has one item. Check the columns under by.`,
        );
      if (roles.by.length === 0 && splitShares(config).length > 1)
        job.notice(
          `${label} makes one sequence, which the shares of --split cannot divide. To split it in time, use a step such as 'holdout: {validation: 20%}' in their place.`,
        );
      return undefined;
    },
  };
}

export const sequence = defineStep({
  name: 'sequence',
  primitive: 'gather',
  summary:
    'Gives a row for each key, in order of first appearance. The keys and the static columns stay single values, and the others become lists.',
  examples: ['sequence: {by: user, order: time}', 'sequence: {by: unit, static: [model]}'],
  settings,
  shorthand: 'by',
  columns(names, given) {
    const singles = new Set(names.match([...(given.by ?? []), ...(given.static ?? [])]));
    names.read(...singles, ...names.match(given.order ?? []));
    names.reshape(...names.names.filter((name) => !singles.has(name)));
  },
  makesExamples: true,
  keyColumns: (names, { by = [] }) => names.match(by),
  prepare: prepareSequence,
});
