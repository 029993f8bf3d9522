// Sends the records to their shards, and checks them against the plan.
import { IGNORED_LABEL, TRAINING_SPLIT } from '../base/conventions.js';
import { quoted } from '../base/wording.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { runEdges } from '../columns/vectors.js';
import type { Notice } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import { shardsMatchPlan, type Shard } from '../folder/manifest.js';
import type { Storage } from '../plan/storage.js';
import type { Plan } from '../plan/types.js';
import type { Job } from '../system/job.js';
import type { ColumnWriter } from './features.js';
import { RecordSource, type Encoded, type RecordJob } from './records.js';
import { ShardSet } from './shard-set.js';
import { RowSample, sortedRowsNotices } from './sorted-rows.js';

export interface WriteJob extends RecordJob {
  config: Config;
  name: string;
}

export interface Written {
  shards: Shard[];
  writers: ColumnWriter[];
  notices: Notice[];
}

/** Reports to `job` how much of `plan` is done. */
export function progressOf(plan: Plan, job: Job): RecordJob['onProgress'] {
  const totals = { shuffle: plan.packing?.sequences ?? plan.records, write: plan.records };
  return (phase, done) => job.progress({ phase, done, total: totals[phase], unit: 'records' });
}

/** The plan's numbers are what the user was shown, so a writer that differs from them has a bug. */
export function checkWritten(
  { shards, writers, notices }: Written,
  plan: Plan,
  storage: Storage,
  infos: readonly ColumnInfo[],
  job: Job,
): void {
  const agrees =
    plan.ledger.columns.every((column, index) => column.written === writers[index]!.written) &&
    shardsMatchPlan(shards, plan);
  if (!agrees) throw new Error('What was written differs from the plan');
  for (const notice of notices) job.notice(notice);
  for (const [index, column] of plan.columns.entries()) {
    if (!writers[index]!.holdsPadValue || plan.ledger.columns[index]!.padding === 0) continue;
    // Losses skip this label, so real tokens share it with the padding on purpose.
    if (column.padValue === IGNORED_LABEL) continue;
    if (infos[index]!.sharesPadValue && !column.padValue) continue;
    job.notice(
      `The pad value ${JSON.stringify(column.padValue)} is also a real value of ${quoted(column.name)}. ` +
        `Tell padding by ${quoted(storage.columns[index]!.padding!.mask)}, not by the value.`,
    );
  }
}

async function writeBlock(shardSet: ShardSet, block: Encoded): Promise<void> {
  const { bytes, offsets, streams } = block;
  const edges = runEdges(streams);
  const writes = Array.from(edges.subarray(1), (end, run) =>
    shardSet.write(streams[end - 1]!, bytes, offsets.subarray(edges[run], end + 1)),
  );
  for (const write of await Promise.allSettled(writes))
    if (write.status === 'rejected') throw write.reason;
  block.release();
}

export async function writeShards(folder: string, work: WriteJob): Promise<Written> {
  const { plan, config, name, onProgress } = work;
  const sample = new RowSample(work.dataset);
  const source = new RecordSource(work, plan.shuffle ? undefined : (batch) => sample.add(batch));
  const shardSet = new ShardSet(folder, config, plan.splits.length, plan.buckets.length);
  let done = 0;
  // One block is written while the next is made.
  let writing = Promise.resolve();
  try {
    for await (const block of source.records()) {
      await writing;
      writing = writeBlock(shardSet, block);
      writing.catch(() => undefined);
      onProgress('write', (done += block.streams.length));
    }
    await writing;
    const splits = plan.splits.map((split) => split.name);
    const shards = await shardSet.finish(name, splits);
    const recordBytes = shardSet.recordBytes(splits.indexOf(TRAINING_SPLIT));
    return {
      shards,
      writers: source.writers,
      notices: sortedRowsNotices(sample, shards, recordBytes),
    };
  } catch (error) {
    await writing.catch(() => undefined);
    await shardSet.abandon();
    throw error;
  }
}
