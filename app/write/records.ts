// Batches become encoded records, in the order that they are written.
import type { Batch, Column } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { pick } from '../columns/vectors.js';
import { nativeEngine, type Engine } from '../engines/engine.js';
import { withNullSegments } from '../plan/null-segments.js';
import { PackAssigner, shuffleKeys } from '../plan/packing/assign.js';
import type { Pattern } from '../plan/packing/pattern.js';
import { packedSizes } from '../plan/packing/splits.js';
import { storedTensors, type StoredRecordTensor } from '../plan/record-tensors.js';
import { Router, type Routes } from '../plan/route.js';
import type { Storage } from '../plan/storage.js';
import { packWidths, type Plan } from '../plan/types.js';
import { Sorter } from '../spill/shuffle-sorter.js';
import { inOrder } from '../system/in-order.js';
import { scalarOf } from '../values/cast.js';
import { pickRows } from '../values/pick-rows.js';
import { withImagesEncoded } from './encode-images.js';
import { Encoder, type Records } from './encode.js';
import { ColumnWriter } from './features.js';
import { packFeatures, slicePacks, type PackSlice } from './packs.js';
import { sliceRecords } from './slices.js';
import { unpackedLayout } from './unpacked-layout.js';

export interface RecordJob {
  dataset: DatasetStructure;
  batches: Iterable<Batch> | AsyncIterable<Batch>;
  plan: Plan;
  patterns?: Pattern[][];
  storage: Storage;
  engine: Engine;
  threads: number;
  /** Told how many records have been put in the sorter, and how many written. It may throw. */
  onProgress: (phase: 'shuffle' | 'write', done: number) => void;
}

/** A record's stream is its split times the number of buckets, plus its bucket. */
export interface Encoded extends Records {
  streams: Int32Array;
}

interface Slice {
  columns: Column[];
  routes: Routes;
  /** Indices into `routes`, `streams` and `keys`. */
  records: Int32Array;
  streams: Int32Array;
  keys?: Int32Array;
  /** Called once the slice is encoded. */
  onDone: () => void;
}

/** A function whose `count`th call does `action`. */
function afterAll(count: number, action: () => void): () => void {
  let left = count;
  return () => {
    if (--left === 0) action();
  };
}

function moveValues(column: Column, places: Int32Array): Partial<Column> {
  const { values } = column;
  // The place of a null holds any value, since it is filled afterwards.
  const some = values.length > 0 ? values : scalarOf(values.dtype, 0);
  const flat = { ...column, levels: [], valid: undefined, shapes: undefined, values: some };
  return {
    values: pickRows(
      flat,
      places.map((place) => Math.max(0, place)),
    ).values,
  };
}

export class RecordSource {
  readonly writers: ColumnWriter[];
  readonly #work: RecordJob;
  /**
   * The layout that rows are first encoded in. For packs it is unpadded, and the rows are joined
   * into packs after sorting.
   */
  readonly #first: { plan: Plan; storage: Storage };
  readonly #encoder = new Encoder();
  readonly #onBatch?: (batch: Batch) => void;

  /** `onBatch` sees each batch while it still has its values. */
  constructor(work: RecordJob, onBatch?: (batch: Batch) => void) {
    this.#onBatch = onBatch;
    const { dataset, plan, patterns, engine } = work;
    const first = patterns ? unpackedLayout(plan, dataset.columns) : work;
    this.#work = work;
    this.#first = first;
    const tensors = plan.columns.map((): StoredRecordTensor[] => []);
    for (const tensor of storedTensors(first.plan, first.storage))
      tensors[tensor.index]!.push(tensor);
    this.writers = plan.columns.map((column, index) => {
      const refused = engine.refusal(dataset.columns[index]!, column.padValue);
      const hasMask = work.storage.columns[index]!.padding !== undefined;
      return new ColumnWriter(
        first.plan,
        tensors[index]!,
        refused ? nativeEngine : engine,
        hasMask,
      );
    });
  }

  async *records(): AsyncGenerator<Encoded> {
    const { plan, patterns, storage, threads, onProgress } = this.#work;
    if (!plan.shuffle) {
      yield* this.#encodeRows();
      return;
    }
    const sorter = new Sorter();
    try {
      let done = 0;
      for await (const { keys, release, ...encoded } of this.#encodeRows()) {
        await sorter.add({ ...encoded, keys: new Uint32Array(keys!.buffer) });
        release();
        onProgress('shuffle', (done += keys!.length));
      }
      if (!patterns) {
        for await (const block of sorter.sorted())
          yield { ...block, release: () => sorter.release(block) };
        return;
      }
      async function* packs(): AsyncGenerator<PackSlice & Pick<Slice, 'onDone'>> {
        for await (const block of sorter.sorted()) {
          const slices = slicePacks(block, plan);
          const onDone = afterAll(slices.length, () => sorter.release(block));
          for (const firsts of slices) yield { block, firsts, onDone };
        }
      }
      yield* inOrder(packs(), threads, async (slice) => {
        const streams = pick(slice.block.streams, slice.firsts.subarray(0, -1));
        const { features, free } = await packFeatures(slice, plan, this.#first.storage, storage);
        slice.onDone();
        const encoded = await this.#encoder.encode(features, streams.length);
        free();
        return { ...encoded, streams };
      });
    } finally {
      await sorter.close();
    }
  }

  async *#slices(router: Router): AsyncGenerator<Slice> {
    const { batches, patterns } = this.#work;
    const { plan } = this.#first;
    const assigner = patterns && new PackAssigner(patterns, plan.seed);
    let passed = 0;
    for await (const read of batches) {
      this.#onBatch?.(read);
      const batch = withNullSegments(read, this.#work.plan, moveValues);
      const routes = router.route(batch);
      const streams = router.streamsOf(routes);
      const packs = assigner?.assign(
        routes.splits,
        packedSizes((dimension) => router.keptLengths(routes, dimension), packWidths(plan).widths),
      );
      const keys = plan.shuffle ? shuffleKeys(plan.seed, routes.count, packs ?? passed) : undefined;
      passed += routes.count;
      const columns = this.writers.map((writer, index) => writer.prepare(batch.columns[index]!));
      const slices = sliceRecords(plan, columns, batch.rows, routes, streams);
      const onDone = afterAll(slices.length, () => batch.free?.());
      for (const records of slices) yield { columns, routes, records, streams, keys, onDone };
    }
  }

  #encodeRows(): AsyncGenerator<Encoded & { keys?: Int32Array }> {
    const { dataset, threads } = this.#work;
    const router = new Router(this.#first.plan, dataset);
    return inOrder(this.#slices(router), threads, async (slice) => {
      const { columns, routes, records, streams, keys } = slice;
      const features = this.writers.flatMap((writer, index) =>
        writer.features(columns[index]!, router, routes, records),
      );
      for (const [at, feature] of features.entries())
        if (feature.images) features[at] = await withImagesEncoded(feature);
      const encoded = await this.#encoder.encode(features, records.length);
      slice.onDone();
      return { ...encoded, keys: keys && pick(keys, records), streams: pick(streams, records) };
    });
  }
}
