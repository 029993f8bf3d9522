// Joins sequences into packs. They come as records of their own, sorted by the key of their pack.
import { scalarOf } from '../columns/cast.js';
import { sizeBytes } from '../columns/dtype.js';
import { freeValues } from '../columns/free.js';
import { IntList, valuesOf, type Values } from '../columns/values.js';
import { runEdges } from '../columns/vectors.js';
import { native, type FeatureColumn, type ParsedColumn } from '../native.js';
import { storedSegments, type Storage, type StoredTensor } from '../plan/storage.js';
import { cellsOf, padsLeft, paddedShape, recordColumns, type Plan } from '../plan/types.js';
import type { Keyed } from '../sorter.js';
import { FALSE, intFeature, ZERO } from './features.js';
import { SLICE_CELLS } from './slices.js';

/** The length, and its checksum, before a record; and the checksum after it. */
const [HEADER_BYTES, FOOTER_BYTES] = [12, 4];

/** Some whole packs of a block. Pack p has the block's sequences from firsts[p] to firsts[p + 1]. */
export interface PackSlice {
  block: Keyed;
  firsts: Int32Array;
}

/** The `firsts` of each slice of a block. */
export function slicePacks({ keys }: Keyed, plan: Plan): Int32Array[] {
  const cells = recordColumns(plan).reduce(
    (sum, column) => sum + cellsOf(paddedShape(column, plan.buckets[0]!)),
    0,
  );
  const most = Math.ceil(SLICE_CELLS / (cells + 2 * plan.widths[0]!));
  const edges = runEdges(new Int32Array(keys.buffer));
  return Array.from({ length: Math.ceil((edges.length - 1) / most) }, (_, slice) =>
    edges.subarray(slice * most, (slice + 1) * most + 1),
  );
}

/** The values of some sequences, and where each one's start. */
function cellsIn(
  parsed: ParsedColumn,
  { dtype, encoding }: StoredTensor,
): { values: Values; starts: Int32Array } {
  const { values, levels } = parsed;
  if (encoding !== 'raw') return { values, starts: levels[0]!.offsets };
  const starts = values.offsets!.map((offset) => offset / sizeBytes(dtype));
  return { values: { dtype, length: starts.at(-1)!, data: values.data }, starts };
}

/** `loose` says how the sequences' own records are stored, and `storage` how the packs are. */
export async function packFeatures(
  { block, firsts: edges }: PackSlice,
  plan: Plan,
  loose: Storage,
  storage: Storage,
): Promise<{ features: FeatureColumn[]; free: () => void }> {
  const firsts = edges.map((edge) => edge - edges[0]!);
  const [packs, sequences] = [firsts.length - 1, firsts.at(-1)!];
  const spans = new Int32Array(sequences * 2).map((_, at) =>
    at % 2 === 0
      ? block.offsets[edges[0]! + at / 2]! + HEADER_BYTES
      : block.offsets[edges[0]! + (at + 1) / 2]! - FOOTER_BYTES,
  );
  const decoded = await native().decodeExamples(block.bytes, { hints: [] }, spans, true);
  if (decoded.faults.length > 0) throw new Error('A sorted record could not be read back');
  const byKey = new Map(decoded.columns.map((column) => [column.name, column]));
  const looseCells = (tensor: StoredTensor): ReturnType<typeof cellsIn> =>
    cellsIn(byKey.get(tensor.key)!, tensor);
  const [width, slots] = plan.buckets[0]!.widths as [number, number];
  const ones = new Int32Array(sequences).fill(1);
  const lead = plan.columns.findIndex(({ shape }) => shape.includes(null));
  const leadStarts = looseCells(loose.columns[lead]!.values).starts;
  const leadCells = cellsOf(plan.columns[lead]!.shape.map((length) => length ?? 1));
  const lengths = ones.map((_, at) => (leadStarts[at + 1]! - leadStarts[at]!) / leadCells);
  const totalsOf = (items: Int32Array): Int32Array =>
    firsts
      .subarray(1)
      .map((end, pack) => items.subarray(firsts[pack], end).reduce((sum, count) => sum + count, 0));
  const [tokens, segments] = [totalsOf(lengths), totalsOf(ones)];

  /** Lines lie above the packed axis and `cells` below it. Each line of a pack joins that line of its sequences. */
  const join = (
    {
      items,
      totals,
      room,
      left,
    }: { items: Int32Array; totals: Int32Array; room: number; left: boolean },
    startOf: (sequence: number) => number,
    [lines, cells]: [number, number] = [1, 1],
  ): Pick<FeatureColumn, 'runs' | 'firstRuns'> => {
    const runs = new IntList();
    const firstRuns = new Int32Array(packs + 1);
    const addRun = (start: number, count: number): void => {
      runs.push(start);
      runs.push(count * cells);
    };
    for (let pack = 0; pack < packs; pack++) {
      const padding = storage.compact ? 0 : room - totals[pack]!;
      for (let line = 0; line < lines; line++) {
        if (left) addRun(-1, padding);
        for (let at = firsts[pack]!; at < firsts[pack + 1]!; at++)
          addRun(startOf(at) + line * items[at]! * cells, items[at]!);
        if (!left) addRun(-1, padding);
      }
      firstRuns[pack + 1] = runs.length / 2;
    }
    return { runs: runs.toArray(), firstRuns };
  };
  const packed = { items: lengths, totals: tokens, room: width, left: padsLeft(plan, lead) };
  const slotted = { items: ones, totals: segments, room: slots, left: false };
  const onePerPack = firsts.map((_, pack) => pack);

  const features = recordColumns(plan).flatMap(({ dtype, shape, padValue }, index) => {
    const [from, to] = [loose.columns[index]!, storage.columns[index]!];
    const axis = shape.indexOf(null);
    const along = to.segments ? packed : slotted;
    const around = [shape.slice(0, axis), shape.slice(axis + 1)].map((part) =>
      cellsOf(part as number[]),
    ) as [number, number];
    const { values, starts } = looseCells(from.values);
    const runs = join(along, (sequence) => starts[sequence]!, around);
    return [
      { ...to.values, ...runs, values, fill: scalarOf(dtype, padValue) },
      ...(to.valid
        ? [{ ...to.valid, ...runs, values: looseCells(from.valid!).values, fill: FALSE }]
        : []),
      intFeature(to.padding!.length, { values: along.totals, ends: onePerPack }),
    ];
  });
  features.push(intFeature(storage.segmentLengths!, { values: lengths, ends: firsts }));
  const keys = storedSegments(storage);
  if (keys) {
    const size = leadStarts[sequences]! / leadCells;
    const [ids, positions] = [new Int32Array(size), new Int32Array(size)];
    for (let pack = 0, cell = 0; pack < packs; pack++) {
      for (let at = firsts[pack]!; at < firsts[pack + 1]!; at++) {
        ids.fill(at - firsts[pack]! + 1, cell, cell + lengths[at]!);
        for (let position = 0; position < lengths[at]!; position++) positions[cell++] = position;
      }
    }
    const common = {
      ...join(packed, (at) => leadStarts[at]! / leadCells),
      encoding: 'int64',
      fill: ZERO,
    } as const;
    features.push(
      { ...common, key: keys.ids, values: valuesOf('int32', ids) },
      { ...common, key: keys.positions, values: valuesOf('int32', positions) },
    );
  }
  return { features, free: () => freeValues(decoded.columns) };
}
