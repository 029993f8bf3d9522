// Joins sequences into packs. Each sequence arrives as a record of its own, and the records are
// sorted by the key of their pack.
import { sizeBytes } from '../columns/dtype.js';
import { valuesOf, type Values } from '../columns/values.js';
import {
  countUp,
  differences,
  largest,
  pick,
  raiseByGroup,
  runEdges,
  runningSums,
} from '../columns/vectors.js';
import { storedTensors, type Role, type StoredRecordTensor } from '../plan/record-tensors.js';
import { groupLeads, recordColumns, type Storage, type StoredTensor } from '../plan/storage.js';
import {
  cellsOf,
  packedGroup,
  packWidths,
  paddedShape,
  padsLeft,
  type Plan,
} from '../plan/types.js';
import type { Keyed } from '../spill/shuffle-sorter.js';
import { native, type FeatureColumn, type ParsedColumn } from '../system/native.js';
import { scalarOf } from '../values/cast.js';
import { freeValues } from '../values/free.js';
import { FALSE, intFeature, ZERO } from './features.js';
import { SLICE_CELLS } from './slices.js';

/**
 * A record's frame: the length and its checksum come before the payload, and a checksum after it.
 */
const [HEADER_BYTES, FOOTER_BYTES] = [12, 4];

const LAST_ROLES: Role[] = ['segment-lengths', 'segment-ids', 'positions'];

/**
 * Some whole packs of a block. Pack p has the block's sequences from firsts[p] to firsts[p + 1].
 */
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
  const most = Math.ceil(
    SLICE_CELLS / (cells + 2 * packWidths(plan).widths.reduce((sum, own) => sum + own)),
  );
  const edges = runEdges(new Int32Array(keys.buffer));
  return Array.from({ length: Math.ceil((edges.length - 1) / most) }, (_, slice) =>
    edges.subarray(slice * most, (slice + 1) * most + 1),
  );
}

/** The start and end of each record's message, from the `offsets` of their frames. */
function payloadSpans(offsets: Int32Array): Int32Array {
  const spans = new Int32Array((offsets.length - 1) * 2);
  for (let record = 0; record < offsets.length - 1; record++) {
    spans[record * 2] = offsets[record]! + HEADER_BYTES;
    spans[record * 2 + 1] = offsets[record + 1]! - FOOTER_BYTES;
  }
  return spans;
}

/**
 * A table in which each sequence's segment ids are one run, and where each run starts. All first
 * segments share the table's run of 1s, all second segments its run of 2s, and so on.
 */
function idTable(
  firsts: Int32Array,
  lengths: Int32Array,
): { table: Int32Array; starts: Int32Array } {
  const slots = new Int32Array(lengths.length);
  for (let pack = 0; pack < firsts.length - 1; pack++)
    for (let at = firsts[pack]!; at < firsts[pack + 1]!; at++) slots[at] = at - firsts[pack]!;
  const longest = new Int32Array(largest(slots) + 1);
  raiseByGroup(longest, slots, lengths);
  const edges = runningSums(longest);
  const table = new Int32Array(edges.at(-1)!);
  for (const slot of longest.keys()) table.fill(slot + 1, edges[slot], edges[slot + 1]);
  return { table, starts: pick(edges, slots) };
}

/** The values of some sequences, and the offset where each sequence starts. */
function cellsIn(
  parsed: ParsedColumn,
  { dtype, encoding }: StoredTensor,
): { values: Values; starts: Int32Array } {
  const { values, levels } = parsed;
  if (encoding !== 'raw') return { values, starts: levels[0]!.offsets };
  const size = sizeBytes(dtype);
  const starts = values.offsets!.map((offset) => offset / size);
  return { values: { dtype, length: starts.at(-1)!, data: values.data }, starts };
}

/** `unpacked` says how the sequences' own records are stored, and `storage` how the packs are. */
export async function packFeatures(
  { block, firsts: edges }: PackSlice,
  plan: Plan,
  unpacked: Storage,
  storage: Storage,
): Promise<{ features: FeatureColumn[]; free: () => void }> {
  const firsts = edges.map((edge) => edge - edges[0]!);
  const [packs, sequences] = [firsts.length - 1, firsts.at(-1)!];
  const spans = payloadSpans(block.offsets.subarray(edges[0], edges.at(-1)! + 1));
  const decoded = await native().decodeExamples(block.bytes, { hints: [] }, spans, true);
  if (decoded.faults.length > 0) throw new Error('A sorted record could not be read back');
  const byKey = new Map(decoded.columns.map((column) => [column.name, column]));
  const unpackedCells = (tensor: StoredTensor): ReturnType<typeof cellsIn> =>
    cellsIn(byKey.get(tensor.key)!, tensor);
  const { widths, slots } = packWidths(plan);

  /**
   * The runs that concatenate each pack's sequences along the packed axis. `lines` is the product
   * of the axes before that one, and `cells` of those after it. Each line of a pack joins the same
   * line of all its sequences.
   */
  const join = (
    {
      items,
      totals,
      capacity,
      left,
    }: { items: Int32Array; totals: Int32Array; capacity: number; left: boolean },
    starts: Int32Array,
    [lines, cells]: [number, number] = [1, 1],
  ): Pick<FeatureColumn, 'runs' | 'firstRuns'> => {
    const runs = new Int32Array((sequences + packs) * lines * 2);
    let used = 0;
    const firstRuns = new Int32Array(packs + 1);
    const addRun = (start: number, count: number): void => {
      runs[used++] = start;
      runs[used++] = count * cells;
    };
    for (let pack = 0; pack < packs; pack++) {
      const padding = storage.compact ? 0 : capacity - totals[pack]!;
      for (let line = 0; line < lines; line++) {
        if (left) addRun(-1, padding);
        for (let at = firsts[pack]!; at < firsts[pack + 1]!; at++)
          addRun(starts[at]! + line * items[at]! * cells, items[at]!);
        if (!left) addRun(-1, padding);
      }
      firstRuns[pack + 1] = used / 2;
    }
    return { runs, firstRuns };
  };
  const groups = groupLeads(plan).map((lead, group) => {
    const { starts } = unpackedCells(unpacked.columns[lead]!.values);
    const itemCells = cellsOf(plan.columns[lead]!.shape.map((length) => length ?? 1));
    const items = differences(starts).map((cells) => cells / itemCells);
    const totals = differences(pick(runningSums(items), firsts));
    return { items, totals, capacity: widths[group]!, left: padsLeft(plan, lead) };
  });
  const ones = new Int32Array(sequences).fill(1);
  const slotted = { items: ones, totals: differences(firsts), capacity: slots, left: false };
  const onePerPack = countUp(packs + 1);

  const featureOf = ({ role, column, index, stored }: StoredRecordTensor): FeatureColumn => {
    const along = groups[packedGroup(plan.columns[index]!) ?? -1] ?? slotted;
    const lengths = along.items;
    if (role === 'length')
      return intFeature(stored.key, { values: along.totals, ends: onePerPack });
    if (role === 'segment-lengths')
      return intFeature(stored.key, { values: lengths, ends: firsts });
    if (role === 'segment-ids' || role === 'positions') {
      const { table, starts } =
        role === 'positions'
          ? { table: countUp(largest(lengths)), starts: new Int32Array(sequences) }
          : idTable(firsts, lengths);
      return { ...stored, values: valuesOf('int32', table), fill: ZERO, ...join(along, starts) };
    }
    const { shape, dtype, padValue } = column;
    const axis = shape.indexOf(null);
    const around = [shape.slice(0, axis), shape.slice(axis + 1)].map((part) =>
      cellsOf(part as number[]),
    ) as [number, number];
    const from = unpacked.columns[index]!;
    const { values, starts } = unpackedCells(role === 'valid' ? from.valid! : from.values);
    const fill = role === 'valid' ? FALSE : scalarOf(dtype, padValue);
    return { ...stored, ...join(along, starts, around), values, fill };
  };
  // The bytes of a record follow this order: the columns, and then what describes the segments.
  const features = storedTensors(plan, storage)
    .toSorted((a, b) => LAST_ROLES.indexOf(a.role) - LAST_ROLES.indexOf(b.role))
    .map(featureOf);
  return { features, free: () => freeValues(decoded.columns) };
}
