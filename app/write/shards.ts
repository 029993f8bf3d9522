// Sends the records to their shards, and checks them against the plan.
import type { Config } from '../config/schema.js';
import type { Plan } from '../plan/types.js';
import { quoted } from '../wording.js';
import type { ColumnWriter } from './features.js';
import { shardsMatchPlan, type Shard } from './manifest.js';
import { RecordSource, type RecordJob } from './records.js';
import { ShardSet } from './shard-set.js';

export interface WriteJob extends RecordJob {
  config: Config;
  name: string;
}

/** The plan's numbers are what the user was shown, so a writer that differs from them has a bug. */
function checkAgainstPlan(
  plan: Plan,
  writers: readonly ColumnWriter[],
  shards: readonly Shard[],
): void {
  const agrees =
    plan.ledger.columns.every((column, index) => column.written === writers[index]!.written) &&
    shardsMatchPlan(shards, plan);
  if (!agrees) throw new Error('What was written differs from the plan');
}

export async function writeShards(folder: string, work: WriteJob): Promise<Shard[]> {
  const { plan, storage, config, name, job } = work;
  const source = new RecordSource(work);
  const { writers } = source;
  const buckets = plan.buckets.length;
  const shardSet = new ShardSet(folder, config, plan.splits.length, buckets);
  let done = 0;
  let shards: Shard[];
  try {
    for await (const { bytes, offsets, streams } of source.records()) {
      for (let start = 0, end = 0; start < streams.length; start = end) {
        const stream = streams[start]!;
        while (streams[end] === stream) end++;
        await shardSet.write(
          Math.floor(stream / buckets),
          stream % buckets,
          bytes,
          offsets.subarray(start, end + 1),
        );
      }
      job.progress({
        phase: 'write',
        done: (done += streams.length),
        total: plan.records,
        unit: 'records',
      });
    }
    shards = await shardSet.finish(
      name,
      plan.splits.map((split) => split.name),
    );
  } catch (error) {
    await shardSet.abandon();
    throw error;
  }
  checkAgainstPlan(plan, writers, shards);
  for (const [index, column] of plan.columns.entries()) {
    if (!writers[index]!.holdsPadValue) continue;
    job.notice(
      `The pad value ${JSON.stringify(column.padValue)} is also a real value of ${quoted(column.name)}. ` +
        `Tell padding by ${quoted(storage.columns[index]!.padding!.mask)}, not by the value.`,
    );
  }
  return shards;
}
