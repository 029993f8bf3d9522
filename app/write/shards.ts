// The second pass: batches from the spill become records in shards, as the plan says.
import type { Column } from '../columns/batch.js';
import type { Dataset } from '../columns/dataset.js';
import type { Config } from '../config/schema.js';
import { nativeEngine, type Engine } from '../engines/engine.js';
import { inOrder } from '../in-order.js';
import type { Job } from '../job.js';
import { native } from '../native.js';
import { Router, type Routes } from '../plan/route.js';
import type { Plan } from '../plan/types.js';
import { quoted } from '../wording.js';
import { ColumnWriter } from './features.js';
import { shardsMatchPlan, type Shard } from './manifest.js';
import { ShardSet } from './shard-set.js';
import { shardEdges, sliceRecords } from './slices.js';
import type { Storage } from '../plan/storage.js';

export interface WriteJob {
  dataset: Dataset;
  plan: Plan;
  storage: Storage;
  engine: Engine;
  config: Config;
  name: string;
  job: Job;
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

export async function writeShards(
  folder: string,
  { dataset, plan, storage, engine, config, name, job }: WriteJob,
): Promise<Shard[]> {
  const router = new Router(plan, dataset.splitRows.keys());
  const writers = plan.columns.map((column, index) => {
    const refused = engine.refusal(dataset.columns[index]!, column.padValue);
    return new ColumnWriter(plan, index, storage.columns[index]!, refused ? nativeEngine : engine);
  });
  function* slices(): Generator<{ columns: Column[]; routes: Routes; records: Int32Array }> {
    for (const batch of dataset.batches()) {
      const routes = router.route(batch);
      const columns = writers.map((writer, index) => writer.prepare(batch.columns[index]!));
      for (const records of sliceRecords(plan, columns, batch.rows, routes))
        yield { columns, routes, records };
    }
  }
  const encoding = inOrder(slices(), job.threads, async ({ columns, routes, records }) => {
    const features = writers.flatMap((writer, index) =>
      writer.features(columns[index]!, router, routes, records),
    );
    return { routes, records, ...(await native().encodeExamples(features, records.length)) };
  });

  const shardSet = new ShardSet(folder, config, plan.splits.length, plan.buckets.length);
  let done = 0;
  let shards: Shard[];
  try {
    for await (const { routes, records, bytes, offsets } of encoding) {
      const edges = shardEdges(routes, records);
      for (const [index, start] of edges.slice(0, -1).entries()) {
        const first = records[start]!;
        await shardSet.write(
          routes.splits[first]!,
          routes.buckets[first]!,
          bytes,
          offsets.subarray(start, edges[index + 1]! + 1),
        );
      }
      job.progress({
        phase: 'write',
        done: (done += records.length),
        total: plan.records,
        unit: 'records',
      });
    }
    shards = await shardSet.finish(name, router.splits);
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
