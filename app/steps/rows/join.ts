// Puts the columns of another table beside each row, by a key that both have.
import * as z from 'zod';
import { DataError, HemlineError } from '../../base/errors.js';
import { counted, listed, quoted } from '../../base/wording.js';
import { BitSet } from '../../columns/bit-set.js';
import { countRows, type ColumnInfo, type OpenDataset } from '../../columns/dataset.js';
import { narrow } from '../../columns/narrow.js';
import { byName, nonEmpty, oneOrMore } from '../../config/forms.js';
import { parseConfig } from '../../config/schema.js';
import { READING_SETTINGS, TABLE_SETTINGS } from '../../config/settings/reading.js';
import { findFiles } from '../../sources/files/splits.js';
import { readTable } from '../../sources/read-table.js';
import { readDataset } from '../../sources/read.js';
import { lookUpRows } from '../../spill/row-lookup.js';
import { noSuchColumn } from '../column-names.js';
import type { StepContext } from '../context.js';
import { checkKeys } from '../keys.js';
import { columnName, newName, defineStep, someColumns, type Operation } from '../kind.js';
import { describeKey, matchKeys, type KeyPair } from './join-keys.js';

const READING_KEYS = ['format', ...TABLE_SETTINGS, 'sheet', 'verbatim', 'dtype'] as const;
type ReadingShape = {
  [Key in (typeof READING_KEYS)[number]]: z.ZodOptional<(typeof READING_SETTINGS)[Key]['schema']>;
};

const readingShape = Object.fromEntries(
  READING_KEYS.map((key) => {
    const { schema } = READING_SETTINGS[key];
    const bare = schema instanceof z.ZodDefault ? (schema.unwrap() as z.ZodType) : schema;
    return [
      key,
      bare.optional().describe('the reading setting of this name, applied to the joined table'),
    ];
  }),
) as ReadingShape;

const settings = z.strictObject({
  source: z.string().min(1).describe('the table: a file, a folder or a glob'),
  by: z
    .union(
      [someColumns, nonEmpty(byName(columnName), 'expected a key')],
      'expected a column, a list of them, or {ours: theirs}',
    )
    .describe('the key columns, or {ours: theirs} where their names differ'),
  columns: nonEmpty(oneOrMore(newName), 'expected one column or more')
    .optional()
    .describe("the table's columns to take; all but the keys by default"),
  ...readingShape,
});
type Settings = z.output<typeof settings>;

function keyNames({ by }: Settings): [ours: string, theirs: string][] {
  return by instanceof Map ? [...by] : by.map((name) => [name, name]);
}

/**
 * Reads the table to join. The reader's errors and notices are passed on without their fixes,
 * which would change the settings of the job's own sources, not of this table.
 */
async function openTable(
  given: Settings,
  { config: { badRows, edition }, job, label }: StepContext,
): Promise<OpenDataset> {
  const config = parseConfig({
    ...Object.fromEntries(READING_KEYS.map((key) => [key, given[key]])),
    sources: given.source,
    columns: given.columns && [...keyNames(given).map(([, theirs]) => theirs), ...given.columns],
    splitByName: false,
    badRows,
    edition,
  });
  const retold = (text: string): string =>
    `${label}: ${text}${/ --(?!bad-rows)\w/.test(text) ? ' For this table, such settings go in the step, beside source.' : ''}`;
  const reading = job.trial();
  try {
    const table = await readDataset(
      await findFiles(config, reading),
      config,
      reading,
      { values: true, keepsDigits: true },
      readTable,
    );
    for (const text of reading.notices) job.notice(retold(text));
    const [first] = table.skippedRows;
    if (first)
      job.notice(
        `${label} skipped ${counted(table.skipped, 'row')} of its table. The first is ${first.place}: ${first.problem}`,
      );
    return table;
  } catch (error) {
    throw error instanceof HemlineError ? new DataError(retold(error.message)) : error;
  }
}

function keyPairs(given: Settings, table: OpenDataset, context: StepContext): KeyPair[] {
  return keyNames(given).map(([ours, theirs]) => {
    const own = table.columns.find(({ name }) => name === theirs);
    if (!own)
      throw context.refusal(
        `in ${given.source}, ${noSuchColumn(
          theirs,
          table.columns.map(({ name }) => name),
        )} Where the names differ, write by: {ours: theirs}.`,
      );
    const pair: KeyPair = [context.column(ours), own];
    for (const info of pair) if (info.rank > 0) throw context.unfit(info, 'single values', 'by');
    return pair;
  });
}

function columnsToTake(
  given: Settings,
  table: OpenDataset,
  pairs: readonly KeyPair[],
  context: StepContext,
): ColumnInfo[] {
  const taken = table.columns.filter((info) => !pairs.some(([, theirs]) => theirs === info));
  const ours = new Set(context.columns.map(({ name }) => name));
  const clashes = taken.filter(({ name }) => ours.has(name)).map(({ name }) => quoted(name));
  if (clashes.length > 0)
    throw context.refusal(
      `both the rows and ${given.source} have ${listed(clashes)}. Rename ours first, or name the columns to take under columns.`,
    );
  if (taken.length === 0)
    throw context.refusal(
      `${given.source} has no column beside the key. If its cells were not told apart, give the step a delimiter.`,
    );
  return taken;
}

async function prepareJoin(
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'map'>> {
  const { job, label } = context;
  const opened: { close(): void }[] = [];
  const close = (): void => opened.splice(0).forEach((own) => own.close());
  try {
    const table = await openTable(given, context);
    opened.push(table);
    const pairs = keyPairs(given, table, context);
    const taken = columnsToTake(given, table, pairs, context);
    const names = taken.map(({ name }) => name);
    const ours = pairs.map(([info]) => info);
    const rows = await context.allRows();
    const matches = await matchKeys(rows, table, pairs, job);
    opened.push(matches);
    // A row without a match is a bad row, so any row of the table will do for it.
    const rowsOf = (first: number, count: number): Int32Array =>
      matches.rowsOf(first, count).map((row) => Math.max(0, row));
    const lookup = await lookUpRows(narrow(table, names), { count: countRows(rows), rowsOf }, job);
    opened.push(lookup);
    const used = new BitSet(countRows(table));
    const found = { 'unmatched-in-the-table': countRows(table) };

    return {
      found,
      traits: new Map(taken.map((info) => [info.name, info])),
      columns(declared) {
        for (const name of given.columns ?? [])
          if (!ours.some((key) => key.name === name)) declared.remove(name);
        for (const name of names) declared.add(name);
      },
      map(batch, fail, firstRow) {
        checkKeys(batch, ours, fail);
        matches.rowsOf(firstRow, batch.rows).forEach((match, row) => {
          if (match < 0)
            fail(
              row,
              `${given.source} has no row for ${describeKey(batch, ours, row)}. Add one, or correct the key.`,
            );
          else if (used.add(match)) found['unmatched-in-the-table']--;
        });
        return lookup.take(firstRow, batch.rows);
      },
      finish() {
        const unmatched = found['unmatched-in-the-table'];
        if (unmatched > 0)
          job.notice(
            `${label} left out ${counted(unmatched, 'row')} of ${given.source} whose key no row here has.`,
          );
        return { columns: names };
      },
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

export const join = defineStep({
  name: 'join',
  primitive: 'map',
  summary:
    "Adds another table's columns to each row, from the table's row with the same key. A row whose key it lacks is a bad row.",
  examples: [
    'join: {source: outcomes.csv, by: id}',
    'join: {source: "*/*.trans.txt", names: [id, text...], by: id}',
  ],
  settings,
  columns(names, given) {
    const keys = keyNames(given);
    names.read(...keys.map(([ours]) => ours));
    for (const name of given.columns ?? [])
      if (!keys.some(([, theirs]) => theirs === name)) names.add(name);
    names.isOpen ||= !given.columns;
  },
  files: ({ source }, locate) => ({ source: locate(source) }),
  needsAllRows: () => true,
  prepare: prepareJoin,
});
