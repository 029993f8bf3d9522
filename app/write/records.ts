// The second pass: batches from the spill become encoded records, in the order that they are written.
import type { Column } from '../columns/batch.js';
import type { Dataset } from '../columns/dataset.js';
import { nativeEngine, type Engine } from '../engines/engine.js';
import { inOrder } from '../in-order.js';
import type { Job } from '../job.js';
import { native } from '../native.js';
import { Dealer, shuffleKey } from '../plan/packing/deal.js';
import type { Pattern } from '../plan/packing/pattern.js';
import { Router, type Routes } from '../plan/route.js';
import { planStorage, type Storage } from '../plan/storage.js';
import type { Plan } from '../plan/types.js';
import { Sorter, type Keyed } from '../sorter.js';
import { ColumnWriter } from './features.js';
import { encodePacks, slicePacks } from './packs.js';
import { sliceRecords } from './slices.js';

export interface RecordJob {
  dataset: Dataset;
  plan: Plan;
  patterns?: Pattern[][];
  storage: Storage;
  engine: Engine;
  job: Job;
}

/** A record's stream is its split times the number of buckets, plus its bucket. */
export type Encoded = Omit<Keyed, 'keys'>;

export class RecordSource {
  readonly writers: ColumnWriter[];
  readonly #work: RecordJob;
  /** How rows are first encoded. For packs that is without padding, and they are joined once sorted. */
  readonly #first: { plan: Plan; storage: Storage };

  constructor(work: RecordJob) {
    const { dataset, plan, patterns, engine } = work;
    const loose = { ...plan, strategy: 'ragged' } as const;
    const first = patterns ? { plan: loose, storage: planStorage(loose) } : work;
    this.#work = work;
    this.#first = first;
    this.writers = plan.columns.map((column, index) => {
      const refused = engine.refusal(dataset.columns[index]!, column.padValue);
      return new ColumnWriter(
        first.plan,
        index,
        first.storage.columns[index]!,
        refused ? nativeEngine : engine,
      );
    });
  }

  async *records(): AsyncGenerator<Encoded> {
    const { plan, patterns, storage, job } = this.#work;
    if (!plan.shuffle) {
      yield* this.#encodeRows();
      return;
    }
    const sorter = new Sorter();
    try {
      const total = plan.packing?.sequences ?? plan.records;
      let done = 0;
      for await (const encoded of this.#encodeRows()) {
        sorter.add(encoded);
        job.progress({
          phase: 'shuffle',
          done: (done += encoded.keys.length),
          total,
          unit: 'records',
        });
      }
      if (!patterns) yield* sorter.sorted();
      else
        yield* inOrder(slicePacks(sorter.sorted(), plan), job.threads, async (slice) => ({
          streams: slice.firsts.subarray(0, -1).map((first) => slice.block.streams[first]!),
          ...(await encodePacks(slice, plan, this.#first.storage, storage)),
        }));
    } finally {
      sorter.close();
    }
  }

  #encodeRows(): AsyncGenerator<Keyed> {
    const { dataset, patterns, job } = this.#work;
    const { writers } = this;
    const { plan } = this.#first;
    const router = new Router(plan, dataset);
    const dealer = patterns && new Dealer(patterns, plan.seed);
    function* slices(): Generator<{
      columns: Column[];
      routes: Routes;
      keys: Uint32Array;
      records: Int32Array;
    }> {
      let passed = 0;
      for (const batch of dataset.batches()) {
        const routes = router.route(batch);
        const keys = new Uint32Array(routes.count);
        for (let record = 0; plan.shuffle && record < routes.count; record++) {
          const index = dealer?.next(routes.splits[record]!, router.keptLength(routes, record, 0));
          keys[record] = shuffleKey(plan.seed, index ?? passed++);
        }
        const columns = writers.map((writer, index) => writer.prepare(batch.columns[index]!));
        for (const records of sliceRecords(plan, columns, batch.rows, routes))
          yield { columns, routes, keys, records };
      }
    }
    return inOrder(slices(), job.threads, async ({ columns, routes, keys, records }) => {
      const features = writers.flatMap((writer, index) =>
        writer.features(columns[index]!, router, routes, records),
      );
      return {
        keys: new Uint32Array(records.length).map((_, at) => keys[records[at]!]!),
        streams: records.map(
          (record) => routes.splits[record]! * plan.buckets.length + routes.buckets[record]!,
        ),
        ...(await native().encodeExamples(features, records.length)),
      };
    });
  }
}
