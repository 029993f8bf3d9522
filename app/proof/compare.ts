// Pairs every sequence of the sources with one in the shards, by a digest of its values and
// lengths.
import { createHash, type Hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { DataError } from '../base/errors.js';
import { counted, grouped, quoted } from '../base/wording.js';
import type { Dataset } from '../columns/dataset.js';
import type { Manifest } from '../folder/manifest.js';
import { Sorter } from '../spill/shuffle-sorter.js';
import type { Job } from '../system/job.js';
import { DIGEST_BYTES, digestOf, type Entry } from './entry.js';
import { expectedEntries, type Recount } from './expected.js';
import { foundEntries } from './found.js';
import { withLossyImages } from './lossy-images.js';

type Side = () => AsyncIterable<Entry[]> | Iterable<Entry[]>;

/** A record in the sorter is an entry's digest followed by the entry's index. */
const RECORD_BYTES = DIGEST_BYTES + 8;
const GROUP = 2048;
const GROUP_CELLS = 2 ** 23;
/** How many unmatched records are searched for the closest match to the first unmatched row. */
const MOST_CANDIDATES = 256;

function* inGroups(entries: Iterable<Entry>): Generator<Entry[]> {
  let [group, cells]: [Entry[], number] = [[], 0];
  for (const entry of entries) {
    for (const { count } of entry.contents) cells += count;
    if (group.push(entry) < GROUP && cells < GROUP_CELLS) continue;
    yield group;
    [group, cells] = [[], 0];
  }
  yield group;
}

/**
 * Adds each entry's digest to the sorter. Returns the number of entries, and a digest of their
 * order within each stream.
 */
async function addDigests(
  side: Side,
  number: number,
  sorter: Sorter,
  onCount: (count: number) => void,
): Promise<{ count: number; order: string }> {
  const streams = new Map<string, Hash>();
  let count = 0;
  for await (const entries of side()) {
    const bytes = Buffer.alloc(entries.length * RECORD_BYTES);
    for (const [at, entry] of entries.entries()) {
      const digest = digestOf(entry);
      digest.copy(bytes, at * RECORD_BYTES);
      bytes.writeDoubleLE(count++, at * RECORD_BYTES + DIGEST_BYTES);
      if (!streams.has(entry.stream)) streams.set(entry.stream, createHash('sha256'));
      streams.get(entry.stream)!.update(digest);
    }
    await sorter.add({
      bytes,
      offsets: new Int32Array(entries.length + 1).map((_, at) => at * RECORD_BYTES),
      keys: new Uint32Array(entries.length).map((_, at) => bytes.readUInt32LE(at * RECORD_BYTES)),
      streams: new Int32Array(entries.length).fill(number),
    });
    onCount(count);
    // Yield to the event loop, so that a request to cancel can arrive.
    await new Promise(setImmediate);
  }
  return {
    count,
    order: [...streams]
      .map(([name, hash]) => name + hash.digest('hex'))
      .toSorted()
      .join(),
  };
}

/** For each side, how many entries have no match on the other, and the lowest of their indices. */
async function unpaired(sorter: Sorter): Promise<{ count: number; first: number[] }[]> {
  const sides = [0, 1].map(() => ({ count: 0, first: [] as number[] }));
  const leave = (side: number, number: number): void => {
    const own = sides[side]!;
    own.count++;
    if (own.first.push(number) > 2 * MOST_CANDIDATES)
      own.first = own.first.toSorted((a, b) => a - b).slice(0, MOST_CANDIDATES);
  };
  for await (const { bytes, streams } of sorter.sorted()) {
    const waiting = new Map<string, number[]>();
    for (const [at, side] of streams.entries()) {
      const digest = bytes.toString('latin1', at * RECORD_BYTES, at * RECORD_BYTES + DIGEST_BYTES);
      const number = bytes.readDoubleLE(at * RECORD_BYTES + DIGEST_BYTES);
      if (side === 0 && waiting.has(digest)) waiting.get(digest)!.push(number);
      else if (side === 0) waiting.set(digest, [number]);
      else if (waiting.get(digest)?.pop() === undefined) leave(1, number);
    }
    for (const numbers of waiting.values()) for (const number of numbers) leave(0, number);
  }
  return sides.map(({ count, first }) => ({ count, first: first.toSorted((a, b) => a - b) }));
}

async function entriesAt(side: Side, numbers: readonly number[]): Promise<Entry[]> {
  const found: Entry[] = [];
  let passed = 0;
  for await (const entries of numbers.length > 0 ? side() : []) {
    found.push(...numbers.flatMap((number) => entries[number - passed] ?? []));
    if (found.length === numbers.length) break;
    passed += entries.length;
  }
  return found;
}

function describeMismatch(
  { plan }: Manifest,
  row: Entry | undefined,
  records: readonly Entry[],
): string {
  if (!row) return `${records[0]!.place()} matches no row of the sources.`;
  const [nearest] = records
    .map((record) => ({
      record,
      differences: plan.columns.flatMap(({ name, dtype }, index) => {
        const difference = row.contents[index]!.difference(record.contents[index]!, dtype);
        return difference ? `in ${quoted(name)} ${difference}` : [];
      }),
      lengths: row.contents.filter(({ count }, index) => count !== record.contents[index]!.count)
        .length,
    }))
    .toSorted((a, b) => a.differences.length - b.differences.length || a.lengths - b.lengths);
  const hint =
    nearest &&
    ` The nearest is ${nearest.record.place()}, but ${nearest.differences[0] ?? 'that is in another split or bucket'}.`;
  return `No record holds ${row.place()}.${hint ?? ''}`;
}

function checkLedger({ ledger }: Manifest, recount: Recount, skipped: number): void {
  const pairs = [
    { name: 'rows', stated: ledger.rows, found: { ...recount.rows, skipped } },
    ...ledger.columns.map((stated, index) => ({
      name: `values of ${quoted(stated.name)}`,
      stated,
      found: recount.columns[index]!,
    })),
  ];
  for (const { name, stated, found } of pairs) {
    for (const [key, count] of Object.entries(found)) {
      const claimed = stated[key as keyof typeof stated];
      if (claimed !== count)
        throw new DataError(
          `The ledger has ${grouped(claimed)} ${name} as ${key}, but the sources give ${grouped(count)}.`,
        );
    }
  }
}

function checkSplitsAndSteps({ plan, ledger }: Manifest, { splitRows, steps = [] }: Dataset): void {
  for (const { name, rows } of plan.splits)
    if (rows !== (splitRows.get(name) ?? 0))
      throw new DataError(
        `The manifest has ${counted(rows, 'row')} in ${name}, but the sources give ${grouped(splitRows.get(name) ?? 0)}.`,
      );
  const stated = ledger.steps ?? [];
  for (let at = 0; at < Math.max(stated.length, steps.length); at++)
    if (!isDeepStrictEqual(stated[at], steps[at]))
      throw new DataError(
        `The ledger has ${JSON.stringify(stated[at] ?? null)} as step ${at + 1}, but the sources give ${JSON.stringify(steps[at] ?? null)}.`,
      );
}

/** Throws a DataError that names the first difference. Returns the number of sequences. */
export async function compareWithSource(
  folder: string,
  manifest: Manifest,
  dataset: Dataset,
  job: Job,
): Promise<number> {
  const { plan, ledger } = manifest;
  const schemaOf = (columns: readonly { name: string; dtype: string }[]): string =>
    columns.map(({ name, dtype }) => `${quoted(name)} ${dtype}`).join(', ');
  if (schemaOf(dataset.columns) !== schemaOf(plan.columns))
    throw new DataError(
      `The sources have the columns ${schemaOf(dataset.columns)}, and the folder has ${schemaOf(plan.columns)}.`,
    );
  const newCount = (): Recount => ({
    rows: { kept: 0, dropped: 0, cut: 0 },
    columns: plan.columns.map(() => ({ read: 0, written: 0, cut: 0, dropped: 0 })),
  });
  let recount = newCount();
  const rows: Side = () =>
    withLossyImages(manifest, inGroups(expectedEntries(manifest, dataset, (recount = newCount()))));
  const records: Side = () => foundEntries(folder, manifest);
  const sequences = plan.packing?.sequences ?? ledger.records;
  const report = (before: number) => (count: number) =>
    job.progress({
      phase: 'verify',
      done: Math.floor((before + count) / 2),
      total: sequences,
      unit: 'records',
    });

  const sorter = new Sorter();
  try {
    const expected = await addDigests(rows, 0, sorter, report(0));
    const found = await addDigests(records, 1, sorter, report(expected.count));
    const [lost, stray] = await unpaired(sorter);
    if (lost!.count + stray!.count > 0) {
      const [row] = await entriesAt(rows, lost!.first.slice(0, 1));
      throw new DataError(
        `${describeMismatch(manifest, row, await entriesAt(records, stray!.first))} ` +
          `In all, the folder lacks ${counted(lost!.count, 'sequence')} and has ${grouped(stray!.count)} that it should not.`,
      );
    }
    if (!plan.shuffle && !manifest.merged?.isByKey && expected.order !== found.order)
      throw new DataError('The records are all there, but not in the order of the sources.');
    checkLedger(manifest, recount, dataset.skipped);
    checkSplitsAndSteps(manifest, dataset);
    return found.count;
  } finally {
    await sorter.close();
  }
}
