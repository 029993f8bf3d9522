// Estimates what a plan takes on disk, before compression.
import { isText, sizeBytes } from '../columns/dtype.js';
import { planStorage, storedSegments, type StoredTensor } from './storage.js';
import {
  cellsOf,
  paddedShape,
  raggedAxes,
  recordColumns,
  type Plan,
  type PlannedColumn,
} from './types.js';

/** A record's length and two checksums, and the Example's own header. */
const RECORD_BYTES = 19;
/** The tags and lengths around a feature's key and values. */
const FEATURE_BYTES = 11;

/** What one value takes in an Example's list of integers or strings. */
export function listedBytes(value: bigint | Uint8Array): number {
  if (typeof value !== 'bigint') return 1 + listedBytes(BigInt(value.length)) + value.length;
  return value < 0n ? 10 : Math.ceil(value.toString(2).length / 7);
}

function cellBytes({ dtype, encoding }: StoredTensor, listed: () => number): number {
  return encoding === 'raw' || encoding === 'float' ? sizeBytes(dtype) : listed();
}

function padBytes({ dtype, padValue }: PlannedColumn): number {
  return listedBytes(isText(dtype) ? new TextEncoder().encode(String(padValue)) : BigInt(padValue));
}

/** `valueBytes` gives each column's mean `listedBytes`. */
export function estimateBytes(plan: Plan, valueBytes: ReadonlyMap<string, number>): number {
  const { records, buckets, ledger } = plan;
  const keyBytes = (key: string): number => records * (FEATURE_BYTES + key.length);
  let bytes = records * RECORD_BYTES;
  const [storage, columns] = [planStorage(plan), recordColumns(plan)];
  for (const [index, { values, valid, padding }] of storage.columns.entries()) {
    const column = columns[index]!;
    const account = ledger.columns[index]!;
    const lists = (axis: number): number => {
      const padded = buckets.reduce(
        (sum, bucket) => sum + bucket.records * cellsOf(paddedShape(column, bucket).slice(0, axis)),
        0,
      );
      // Unpadded, the lists are fewer by about the same factor on each axis that varies.
      const cells = records * cellsOf(paddedShape(column, buckets[0]!));
      const ragged = raggedAxes(column);
      const above = ragged.filter((other) => other < axis).length / ragged.length;
      return padding ? padded : padded * (account.written / (cells || 1)) ** above;
    };
    for (const tensor of valid ? [values, valid] : [values]) {
      const own = tensor === values;
      bytes +=
        keyBytes(tensor.key) +
        account.written * cellBytes(tensor, () => (own ? (valueBytes.get(column.name) ?? 1) : 1)) +
        (storage.compact ? 0 : account.padding) *
          cellBytes(tensor, () => (own ? padBytes(column) : 1));
      if (tensor.shapeKey) bytes += keyBytes(tensor.shapeKey) + records * column.shape.length;
      for (const [level, key] of (tensor.rowLengthKeys ?? []).entries())
        bytes += keyBytes(key) + lists(level + 1);
    }
    if (padding) bytes += keyBytes(padding.length) + records * raggedAxes(column).length;
    for (const { axis, name } of padding?.rowLengths ?? []) bytes += keyBytes(name) + lists(axis);
  }
  if (plan.packing) bytes += keyBytes(storage.segmentLengths!) + plan.packing.sequences * 2;
  const segments = storedSegments(storage);
  if (segments) {
    // An id takes a byte, and a position another from 128 on.
    const cells = records * plan.widths[0]!;
    const late = Math.max(0, cells * plan.efficiency - 128 * plan.packing!.sequences);
    bytes += keyBytes(segments.ids) + keyBytes(segments.positions) + 2 * cells + late;
  }
  return Math.round(bytes);
}
