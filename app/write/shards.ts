// The second pass: batches from the spill become records in shards, as the plan says.
import { descend, type Column } from '../columns/batch.js';
import type { Dataset } from '../columns/dataset.js';
import type { Config } from '../config/schema.js';
import { nativeEngine, type Engine } from '../engines/engine.js';
import { inOrder } from '../in-order.js';
import type { Job } from '../job.js';
import { native } from '../native.js';
import { Router, type Routes } from '../plan/route.js';
import { cellsOf, paddedShape, type Plan } from '../plan/types.js';
import { quoted } from '../wording.js';
import { ColumnWriter } from './features.js';
import type { Shard } from './manifest.js';
import { ShardSet } from './shard-set.js';
import type { Storage } from './storage.js';

/** The cells that one thread encodes at a time, which bounds memory however much padding there is. */
const SLICE_CELLS = 2 ** 20;
/** About what a feature's key and headers cost, in cells. */
const COLUMN_CELLS = 16;

export interface WriteJob {
  dataset: Dataset;
  plan: Plan;
  storage: Storage;
  engine: Engine;
  config: Config;
  name: string;
  job: Job;
}

/** A batch's records, sorted by the shard that they go to and cut into slices. */
function* sliceRecords(
  plan: Plan,
  columns: readonly Column[],
  routes: Routes,
): Generator<Int32Array> {
  const buckets = plan.buckets.length;
  const streamOf = (record: number): number =>
    routes.splits[record]! * buckets + routes.buckets[record]!;
  const next = new Int32Array(plan.splits.length * buckets + 1);
  for (let record = 0; record < routes.count; record++) next[streamOf(record) + 1]!++;
  for (let stream = 1; stream < next.length; stream++) next[stream]! += next[stream - 1]!;
  const order = new Int32Array(routes.count);
  for (let record = 0; record < routes.count; record++) order[next[streamOf(record)]!++] = record;

  const ragged = plan.strategy === 'ragged';
  const bucketCells = plan.buckets.map((bucket) =>
    plan.columns.reduce(
      (sum, column) => sum + COLUMN_CELLS + (ragged ? 0 : cellsOf(paddedShape(column, bucket))),
      0,
    ),
  );
  // Strings count by their bytes, since one of them may be a whole image.
  const measured = columns.filter(({ values }) => ragged || values.offsets);
  const sizeBefore = ({ levels, values }: Column, row: number): number => {
    const cell = descend(levels, row, 0, levels.length);
    return cell + (values.offsets ? values.offsets[cell]! / 4 : 0);
  };
  for (let start = 0; start < order.length;) {
    let end = start;
    for (let cells = 0; end < order.length && cells < SLICE_CELLS; end++) {
      const row = routes.rows[order[end]!]!;
      cells += bucketCells[routes.buckets[order[end]!]!]!;
      for (const column of measured) cells += sizeBefore(column, row + 1) - sizeBefore(column, row);
    }
    yield order.subarray(start, end);
    start = end;
  }
}

/** The plan's numbers are what the user was shown, so a writer that differs from them has a bug. */
function checkAgainstPlan(
  plan: Plan,
  writers: readonly ColumnWriter[],
  shards: readonly Shard[],
): void {
  const written = (split: string, bucket: number): number =>
    shards.reduce(
      (sum, shard) => sum + (shard.split === split && shard.bucket === bucket ? shard.records : 0),
      0,
    );
  const agrees =
    plan.ledger.columns.every((column, index) => column.written === writers[index]!.written) &&
    plan.splits.every(({ name, records }) =>
      records.every((count, bucket) => count === written(name, bucket)),
    );
  if (!agrees) throw new Error('What was written differs from the plan');
}

export async function writeShards(
  folder: string,
  { dataset, plan, storage, engine, config, name, job }: WriteJob,
): Promise<Shard[]> {
  const router = new Router(plan, dataset.splitRows.keys());
  const writers = plan.columns.map((column, index) => {
    const refused = engine.refusal(dataset.columns[index]!, column.padValue);
    return new ColumnWriter(plan, column, storage.columns[index]!, refused ? nativeEngine : engine);
  });
  function* slices(): Generator<{ columns: Column[]; routes: Routes; records: Int32Array }> {
    for (const batch of dataset.batches()) {
      const routes = router.route(batch);
      const columns = writers.map((writer, index) => writer.prepare(batch.columns[index]!));
      for (const records of sliceRecords(plan, columns, routes)) yield { columns, routes, records };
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
    for await (const {
      routes: { splits, buckets },
      records,
      bytes,
      offsets,
    } of encoding) {
      for (let start = 0, end = 1; end <= records.length; end++) {
        const [first, following] = [records[start]!, records[end] ?? -1];
        if (splits[following] === splits[first] && buckets[following] === buckets[first]) continue;
        await shardSet.write(
          splits[first]!,
          buckets[first]!,
          bytes,
          offsets.subarray(start, end + 1),
        );
        start = end;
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
    if (!writers[index]!.holdsPadValue || plan.ledger.columns[index]!.padding === 0) continue;
    job.notice(
      `The pad value ${JSON.stringify(column.padValue)} is also a real value of ${quoted(column.name)}. ` +
        `Tell padding by ${quoted(storage.columns[index]!.padding!.mask)}, not by the value.`,
    );
  }
  return shards;
}
