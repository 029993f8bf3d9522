// Estimates what a plan takes on disk, before compression.
import { isText, sizeBytes } from '../columns/dtype.js';
import { storedTensors, type RecordTensor, type StoredRecordTensor } from './record-tensors.js';
import { planStorage, type StoredTensor } from './storage.js';
import { strategyFor } from './strategies/list.js';
import {
  cellsOf,
  packedGroup,
  paddedShape,
  raggedAxes,
  type Plan,
  type PlannedColumn,
} from './types.js';

/** A record's length and two checksums, and the Example's own header. */
const RECORD_BYTES = 19;
/** The tags and lengths around a feature's key and values. */
const FEATURE_BYTES = 11;

/** The encoded size of one value in an Example's list of integers or strings. */
export function listedBytes(value: bigint | Uint8Array): number {
  if (typeof value !== 'bigint') return 1 + listedBytes(BigInt(value.length)) + value.length;
  return value < 0n ? 10 : Math.ceil(value.toString(2).length / 7);
}

/** About what a photograph's file takes for each byte of its pixels. */
const CODEC_SHARES = { png: 0.6, jpeg: 0.2 };

function cellBytes({ dtype, encoding, codec }: StoredTensor, listed: () => number): number {
  if (codec) return CODEC_SHARES[codec];
  return encoding === 'raw' || encoding === 'float' ? sizeBytes(dtype) : listed();
}

function padBytes({ dtype, padValue }: PlannedColumn): number {
  return listedBytes(isText(dtype) ? new TextEncoder().encode(String(padValue)) : BigInt(padValue));
}

/** About how many lists a column has on `axis`, in all the records. */
function countLists(plan: Plan, { column, index }: RecordTensor, axis: number): number {
  const { records, buckets, ledger } = plan;
  const padded = buckets.reduce(
    (sum, bucket) => sum + bucket.records * cellsOf(paddedShape(column, bucket).slice(0, axis)),
    0,
  );
  if (strategyFor(plan).pads) return padded;
  // Without padding there are fewer lists. Assume the same saving on each axis that varies.
  const cells = records * cellsOf(paddedShape(column, buckets[0]!));
  const ragged = raggedAxes(column);
  const above = ragged.filter((other) => other < axis).length / ragged.length;
  return padded * (ledger.columns[index]!.written / (cells || 1)) ** above;
}

/** What a tensor's values take in all the records. Lengths and ids mostly take a byte each. */
function payloadBytes(plan: Plan, tensor: StoredRecordTensor, meanValueBytes: number): number {
  const { records, buckets, efficiency, packing } = plan;
  const packedCells = (): number => records * buckets[0]!.widths[packedGroup(tensor.column)!]!;
  const { role, column, index, stored } = tensor;
  const { written, padding } = plan.ledger.columns[index]!;
  const storedPadding = plan.store === 'compact' ? 0 : padding;
  switch (role) {
    case 'values':
      return (
        written * cellBytes(stored, () => meanValueBytes) +
        storedPadding * cellBytes(stored, () => padBytes(column))
      );
    case 'length':
      return records * raggedAxes(column).length;
    case 'row-lengths':
      return countLists(plan, tensor, tensor.axis!);
    case 'segment-lengths':
      return packing!.sequences * 2;
    case 'segment-ids':
      return packedCells();
    case 'positions': {
      // A position takes a second byte from 128 on.
      const cells = packedCells();
      return cells + Math.max(0, cells * efficiency - 128 * packing!.sequences);
    }
    default:
      return written + storedPadding;
  }
}

/** `valueBytes` gives each column's mean `listedBytes`. */
export function estimateBytes(plan: Plan, valueBytes: ReadonlyMap<string, number>): number {
  const { records } = plan;
  const keyBytes = (key: string): number => records * (FEATURE_BYTES + key.length);
  let bytes = records * RECORD_BYTES;
  for (const tensor of storedTensors(plan, planStorage(plan))) {
    const { key, shapeKey, rowLengthKeys = [] } = tensor.stored;
    bytes += keyBytes(key) + payloadBytes(plan, tensor, valueBytes.get(tensor.column.name) ?? 1);
    if (shapeKey) bytes += keyBytes(shapeKey) + records * tensor.column.shape.length;
    for (const [level, lengthsKey] of rowLengthKeys.entries())
      bytes += keyBytes(lengthsKey) + countLists(plan, tensor, level + 1);
  }
  return Math.round(bytes);
}
