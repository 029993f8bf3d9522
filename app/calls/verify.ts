import { createReadStream, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { counted, grouped, quoted } from '../base/wording.js';
import {
  LOADER_FILE,
  MANIFEST_FILE,
  PIPELINE_FILE,
  shardsMatchPlan,
  type Manifest,
  type Shard,
} from '../folder/manifest.js';
import { readManifest } from '../folder/read-manifest.js';
import { damage } from '../folder/shard-features.js';
import { readShard } from '../folder/shard-records.js';
import type { Ledger } from '../plan/types.js';
import { readWithPython } from '../proof/python.js';
import { inOrder } from '../system/in-order.js';
import { Job, type JobOptions } from '../system/job.js';
import { inputPath } from '../system/local-path.js';
import { native } from '../system/native.js';
import { explained } from '../system/os-errors.js';
import { checksumText } from '../write/shard-file.js';
import { checkSources } from './verify-sources.js';

export interface Verified {
  ok: true;
  shards: number;
  records: number;
  bytes: number;
  /** With `againstSource`, the rows or pieces of rows that were compared. */
  compared?: number;
  /** With `python`, the version that read the folder. */
  tensorflow?: string;
}

export interface VerifyOptions extends JobOptions {
  /** Compares every value with the sources of the folder's pipeline, or with these in their place. */
  againstSource?: boolean | readonly string[];
  /** Reads the folder with TensorFlow, in this Python or else the usual one. That runs its loader.py. */
  python?: boolean | string;
}

function findImbalance({ rows, columns, steps = [] }: Ledger): string | undefined {
  if (rows.read !== rows.kept + rows.dropped + rows.skipped) return 'the rows';
  const step = steps.findIndex(
    ({ rowsOut }, at) => rowsOut !== (steps[at + 1]?.rowsIn ?? rows.kept + rows.dropped),
  );
  if (step >= 0) return `step ${step + 1}`;
  const column = columns.find(
    ({ read, filled, repeated, written, cut, dropped }) =>
      read + filled + repeated !== written + cut + dropped,
  );
  return column && quoted(column.name);
}

function checkListing(folder: string, { shards, plan, ledger }: Manifest): void {
  const manifestFile = path.join(folder, MANIFEST_FILE);
  const imbalance = findImbalance(ledger);
  if (imbalance) throw damage(manifestFile, `the ledger does not balance for ${imbalance}`);
  const total = shards.reduce((sum, { records }) => sum + records, 0);
  if (!shardsMatchPlan(shards, plan) || total !== ledger.records)
    throw damage(manifestFile, "the shards' counts differ from the plan's and the ledger's");
  for (const file of [LOADER_FILE, PIPELINE_FILE].map((name) => path.join(folder, name))) {
    if (!existsSync(file)) throw damage(file, 'this file is missing');
  }
  const names = new Set(shards.map(({ name }) => name));
  const stray = readdirSync(folder).find(
    (name) => /^[^.].*\.tfrecord-\d+-of-\d+$/.test(name) && !names.has(name),
  );
  if (stray !== undefined)
    throw damage(path.join(folder, stray), 'the manifest does not list this shard');
}

async function checkBytes(file: string, shard: Shard): Promise<void> {
  let [crc, bytes] = [0, 0];
  for await (const piece of createReadStream(file, {
    highWaterMark: 2 ** 20,
  }) as AsyncIterable<Buffer>) {
    crc = native().crc32c(piece, crc);
    bytes += piece.length;
  }
  if (bytes !== shard.bytes || checksumText(crc) !== shard.checksum) {
    throw damage(file, "its size or checksum is not the manifest's, so it has changed");
  }
}

/**
 * Checks an output folder: every checksum, every record's shape, and the ledger against the values
 * in the shards. It rejects with a DataError that names the first damage.
 */
export function verify(named: string, options: VerifyOptions = {}): Promise<Verified> {
  const folder = inputPath(named);
  return explained(async () => {
    const job = new Job(options);
    const manifest = await readManifest(folder);
    const { shards, ledger } = manifest;
    checkListing(folder, manifest);
    const found = ledger.columns.map(() => ({ written: 0, padding: 0 }));
    let done = 0;
    const checks = inOrder(shards, job.threads, async (shard) => {
      let records = 0;
      for await (const group of readShard(folder, manifest, shard)) {
        for (const [column, totals] of found.entries()) {
          for (let record = 0; record < group.count; record++) {
            const { values, cells } = group.extents(column, record);
            totals.written += values;
            totals.padding += cells - values;
          }
        }
        for (let record = 0; manifest.plan.packing && record < group.count; record++)
          group.segments(record);
        records += group.count;
        job.progress({
          phase: 'verify',
          done: (done += group.count),
          total: ledger.records,
          unit: 'records',
        });
      }
      const file = path.join(folder, shard.name);
      if (records !== shard.records)
        throw damage(file, `it holds ${counted(records, 'record')}, not ${grouped(shard.records)}`);
      await checkBytes(file, shard);
      return shard.bytes;
    });
    let bytes = 0;
    for await (const size of checks) bytes += size;
    const odd = ledger.columns.find(
      ({ written, padding }, column) =>
        written !== found[column]!.written || padding !== found[column]!.padding,
    );
    if (odd)
      throw damage(
        folder,
        `the shards hold other numbers of values and pad cells for ${quoted(odd.name)} than the ledger says`,
      );
    const { againstSource, python, signal } = options;
    const verified: Verified = { ok: true, shards: shards.length, records: ledger.records, bytes };
    if (againstSource)
      verified.compared = await checkSources(
        folder,
        manifest,
        againstSource === true ? [] : againstSource,
        options,
      );
    if (python)
      verified.tensorflow = await readWithPython(
        folder,
        manifest,
        python === true ? undefined : python,
        signal,
      );
    return verified;
  });
}
