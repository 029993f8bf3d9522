// Whatever the job and however many its parts, the merged folder holds what one run gives.
// HEMLINE_PART_CASES sets how many random cases each job gets.
import path from 'node:path';
import { crc32, gzipSync } from 'node:zlib';
import duckdb from '@duckdb/node-bindings';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { HemlineError, type Settings } from '../../../../app/index.js';
import { mix } from '../../../../app/profile/mix.js';
import { openDatabase } from '../../../../app/sources/parquet/duckdb.js';
import { arbitraryLayout, arbitraryRows } from '../../../support/arbitrary.js';
import { submit } from '../../../support/calls.js';
import { fileOf, folderOf, jsonl, wav } from '../../../support/files.js';
import { checkParts, pinned } from '../../../support/parts.js';
import { letterTokenizer } from '../../../support/tokenizers.js';

const CASES = Number(process.env.HEMLINE_PART_CASES ?? 1);

function eventsOf(count: number, seed = 0) {
  const draw = (row: number, field: number, kinds: number): number =>
    mix(seed + field, row) % kinds;
  return Array.from({ length: count }, (_, row) => ({
    user: `u${draw(row, 1, 7)}`,
    time: draw(row, 2, 50),
    label: draw(row, 3, 3),
    value: draw(row, 4, 3) === 0 ? draw(row, 5, 9) : draw(row, 5, 1e9) / 7 ** 9,
    text: 'ab cab, "ba"\nbca'.slice(draw(row, 6, 3), 4 + draw(row, 7, 12)),
    ids: Array.from({ length: 1 + draw(row, 8, 6) }, (__, at) => 1 + draw(row + at, 9, 4)),
  }));
}
type Events = ReturnType<typeof eventsOf>;

async function parquet(rows: Events, rowsInGroup = 2048): Promise<string> {
  const [from, to] = [jsonl(...rows), path.join(folderOf(), 'rows.parquet')];
  const connection = await duckdb.connect(await openDatabase());
  await duckdb.query(
    connection,
    `COPY (FROM '${from}') TO '${to}' (ROW_GROUP_SIZE ${rowsInGroup})`,
  );
  duckdb.disconnect_sync(connection);
  return to;
}

function csvText(rows: Events): string {
  const cell = (value: unknown): string =>
    typeof value === 'number'
      ? String(value)
      : `"${(typeof value === 'string' ? value : JSON.stringify(value)).replaceAll('"', '""')}"`;
  return [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(cell))].join('\n');
}

const FORMATS = {
  jsonl: (rows: Events) => jsonl(...rows),
  json: (rows: Events) => fileOf('rows.json', JSON.stringify(rows, undefined, 1)),
  csv: (rows: Events) => fileOf('rows.csv', csvText(rows)),
  gzip: (rows: Events) => fileOf('rows.csv.gz', gzipSync(csvText(rows))),
  parquet,
  tfrecord: async (rows: Events) =>
    path.dirname(await pinned(jsonl(...rows), { dtype: { value: 'float64' } })),
};

const tokenize = { tokenize: { path: letterTokenizer(), column: 'text' } };
const SEQUENCE = ['select: [user, time, label, value]', 'sequence: {by: user, order: time}'];
const JOBS: Record<string, Settings> = {
  plain: {},
  transform: {
    columns: ['text', 'user', 'label', 'value'],
    transform: { text: `tokenize:${letterTokenizer()}`, user: 'vocab' },
  },
  filter: { steps: ['filter: time > 30', tokenize] },
  explode: { steps: ['filter: label != 1', 'explode: ids', 'chars: text', 'vocab: text'] },
  dedupe: { steps: ['dedupe: [text, label]', tokenize, 'normalize: value'] },
  'dedupe of lists': { steps: ['dedupe: [ids]'] },
  'dedupe of a made column': { steps: ['derive: {size: len(ids)}', 'dedupe: [size, user]'] },
  sequence: { steps: [...SEQUENCE, 'vocab: label'] },
  window: { steps: [...SEQUENCE, 'normalize: value', 'window: {size: 3, short: drop}'] },
  holdout: { steps: [...SEQUENCE, 'holdout: {validation: 1}'] },
  count: { steps: ['filter: count(time) > 1', tokenize] },
  mix: { steps: ['mix: {by: label, weights: equal}', tokenize] },
  concat: { steps: [tokenize, 'concat: {column: text, length: 16}'] },
  origin: { steps: ['filter: time > 5', 'origin: {row: row}'] },
  pairs: { steps: [{ tokenize: { path: letterTokenizer(), pair: ['user', 'text'], length: 12 } }] },
};

const SHARES = { train: 0.6, validation: 0.25, test: 0.15 };
const DRAWS: Settings[] = [
  {},
  { split: SHARES },
  { split: SHARES, badRows: 'skip' },
  { split: SHARES, keepTogether: 'user' },
  { split: SHARES, stratify: 'user' },
];
const arbitraryStrategy = fc.constantFrom('pad', 'bucket', 'pack', 'ragged' as const);

/** Undefined for a job that fails at once too. */
async function pinnedIfSound(sources: string[], settings: Settings): Promise<string | undefined> {
  return pinned(sources, settings).catch((error: unknown) => {
    if (error instanceof HemlineError) return undefined;
    throw error;
  });
}

test.each(Object.keys(JOBS))('%s: any format, strategy, draw and number of parts', async (name) => {
  const files = fc.array(fc.record({ rows: fc.integer({ min: 1, max: 40 }), seed: fc.nat(1000) }), {
    minLength: 1,
    maxLength: 3,
  });
  const job = fc.record({
    files,
    format: fc.constantFrom(...Object.keys(FORMATS)),
    strategy: arbitraryStrategy,
    draw: fc.constantFrom(...DRAWS),
    parts: fc.integer({ min: 2, max: 4 }),
  });
  await fc.assert(
    fc.asyncProperty(job, async ({ files: sizes, format, strategy, draw, parts }) => {
      const sources: string[] = [];
      for (const { rows, seed } of sizes)
        sources.push(await FORMATS[format as keyof typeof FORMATS](eventsOf(rows, seed)));
      const pipeline = await pinnedIfSound(sources, { ...JOBS[name], ...draw, strategy });
      fc.pre(pipeline !== undefined);
      expect((await checkParts(pipeline, parts)).merged!.parts).toBe(parts);
    }),
    { numRuns: CASES, seed: fc.readConfigureGlobal().seed! + crc32(name), endOnFailure: true },
  );
});

test('any layout of rows with nulls, in more parts than there may be rows', async () => {
  await fc.assert(
    fc.asyncProperty(
      arbitraryRows,
      arbitraryLayout,
      arbitraryStrategy,
      fc.integer({ min: 1, max: 8 }),
      async (rows, { buckets, ...layout }, strategy, parts) => {
        const settings = { ...layout, strategy, ...(strategy === 'bucket' && { buckets }) };
        const pipeline = await pinnedIfSound([jsonl(...rows)], settings);
        fc.pre(pipeline !== undefined);
        expect((await checkParts(pipeline, parts)).ledger.rows.read).toBe(rows.length);
      },
    ),
    { numRuns: 4 * CASES, endOnFailure: true },
  );
});

test.each(['jsonl', 'csv', 'parquet'] as const)(
  'a %s file of several chunks is divided evenly, and its shares are drawn as in one run',
  async (format) => {
    const rows = eventsOf(6500).map((row) => ({ ...row, user: row.user.repeat(350) }));
    const pipeline = await pinned(await FORMATS[format](rows), {
      split: SHARES,
      columns: ['ids', 'time'],
    });
    const { shards } = await checkParts(pipeline, 3);
    const training = shards.filter(({ split }) => split === 'train');
    expect(training.map(({ records }) => Math.round(records / 130))).toEqual([10, 10, 10]);
  },
);

test('bad rows, dropped rows and stripped padding are counted once, also by a part that has no other', async () => {
  const sources = jsonl(
    { ids: [1, 0, 0], label: 'a' },
    '{"ids": [1, 2, 3], "label"',
    { ids: [1, 2, 3], label: 'b' },
    { ids: 'one, two', label: 'b' },
    { ids: [2, 2, 0], label: 'a' },
    { ids: [2, 2, 0], label: 'c' },
  );
  const settings: Settings = {
    badRows: 'skip',
    unpadBy: { ids: 'value:0' },
    length: 2,
    overflow: 'drop',
  };
  for (const steps of [[], ['filter: label != "c"'], ['dedupe: label'], ['origin: {row: row}']]) {
    const { ledger, unpadded } = await checkParts(await pinned(sources, { ...settings, steps }), 6);
    expect([ledger.rows.skipped, ledger.rows.dropped, unpadded![0].cells]).toEqual([2, 1, 4]);
  }
});

test('a column that some parts never see is null there', async () => {
  const sources = jsonl({ ids: [1], extra: [0.5] }, { ids: [1, 2] }, { ids: [3] }, { ids: [4] });
  const { output, ledger } = await checkParts(await pinned(sources, { nulls: 'fill' }), 3);
  expect(ledger.columns[1]).toMatchObject({ name: 'extra', read: 1, emptied: 3 });
  await submit(output);
});

test('clips are decoded by the part that has them, with their labels and splits', async () => {
  const names = ['train/cat/a', 'train/cat/b', 'train/dog/c', 'train/dog/d', 'test/cat/e'];
  const clips = folderOf(
    Object.fromEntries(names.map((name, at) => [`${name}.wav`, wav(90 + at)])),
  );
  const { plan } = await checkParts(await pinned(clips, { steps: ['vocab: label'] }), 3);
  expect(plan.splits.map(({ name, rows }) => `${name} ${rows}`)).toEqual(['train 4', 'test 1']);
});

test('a joined table and the tokens that a chat trains on are counted once', async () => {
  const rows = eventsOf(20).map(({ user, text }) => ({ user, text }));
  const table = jsonl(
    ...Array.from({ length: 9 }, (_, at) => ({ user: `u${at}`, reply: `r${at}` })),
  );
  const chat = { path: letterTokenizer(), prompt: 'text', completion: 'reply' };
  const steps = [{ join: { source: table, by: 'user' } }, { chat }];
  const merged = await checkParts(await pinned(jsonl(...rows), { steps, strategy: 'bucket' }), 3);
  expect(merged.ledger.trained).toHaveLength(1);
  await submit(merged.output);
});
