// The tensors of one record: what the writer stores, and what the loader gives. The writer, the
// loader, the TFDS features, the element spec and the estimate of size all follow this list.
import { isText, type Dtype } from '../columns/dtype.js';
import {
  groupLeads,
  maskAxes,
  recordColumns,
  segmentLengthKeys,
  type Storage,
  type StoredTensor,
} from './storage.js';
import { raggedAxes, type PlannedColumn, type Rules } from './types.js';

export type Shape = (number | null)[];

export type Role =
  | 'values'
  | 'valid'
  | 'mask'
  | 'length'
  | 'row-lengths'
  | 'segment-ids'
  | 'positions'
  | 'segment-lengths';

export interface RecordTensor {
  role: Role;
  name: string;
  /** The dtype in TensorFlow, where bytes are strings too. */
  dtype: Dtype;
  /** Its column, in the shape that the column has in a record, and the column's index. */
  column: PlannedColumn;
  index: number;
  /** For `row-lengths`: the axis whose lists it measures. */
  axis?: number;
  /** How it is stored on disk. Absent if the loader computes the tensor. */
  stored?: StoredTensor;
  /** The tensor's shape, given its column's shape, which may be padded or not. */
  shapeFor: (columnShape: Shape) => Shape;
}

/**
 * Lists the tensors column by column. A pack's `segment-lengths` comes last; it is stored, but the
 * loader does not yield it.
 */
export function recordTensors(
  plan: Pick<Rules, 'strategy' | 'columns'>,
  storage: Storage,
): RecordTensor[] {
  const columns = recordColumns(plan);
  const leads = groupLeads(plan);
  const integers = (
    index: number,
    role: Role,
    name: string,
    shapeFor: RecordTensor['shapeFor'],
    dtype: Dtype = 'int64',
  ): RecordTensor => {
    const stored = { name, key: name, dtype, encoding: 'int64' } as const;
    return { role, name, dtype, column: columns[index]!, index, stored, shapeFor };
  };

  const ofColumns = storage.columns.flatMap(({ values, valid, padding, segments }, index) => {
    const column = columns[index]!;
    const ragged = raggedAxes(column);
    const cells = (role: Role, stored: StoredTensor): RecordTensor => {
      const dtype = isText(stored.dtype) ? 'string' : stored.dtype;
      return { role, name: stored.name, dtype, column, index, stored, shapeFor: (shape) => shape };
    };
    const computed = (tensor: RecordTensor): RecordTensor => ({ ...tensor, stored: undefined });
    const alongPack = (role: Role, name: string): RecordTensor => {
      const tensor = integers(index, role, name, (shape) => [shape[ragged[0]!]!], 'int32');
      // The columns of a group have the same ids and positions, so only the first one's are stored.
      return leads.includes(index) && !storage.compact ? tensor : computed(tensor);
    };
    const tensors = [cells('values', values), ...(valid ? [cells('valid', valid)] : [])];
    if (!padding) return tensors;
    const maskShape = (shape: Shape): Shape => maskAxes(column).map((axis) => shape[axis]!);
    return [
      ...tensors,
      computed(integers(index, 'mask', padding.mask, maskShape, 'bool')),
      integers(index, 'length', padding.length, () => (ragged.length > 1 ? [ragged.length] : [])),
      ...(segments
        ? [alongPack('segment-ids', segments.ids), alongPack('positions', segments.positions)]
        : []),
      ...padding.rowLengths.map(({ axis, name }) => ({
        ...integers(index, 'row-lengths', name, (shape) => shape.slice(0, axis)),
        axis,
      })),
    ];
  });
  const ofSegments = segmentLengthKeys(storage).map((key, group) =>
    integers(leads[group]!, 'segment-lengths', key, () => [null]),
  );
  return [...ofColumns, ...ofSegments];
}

export type StoredRecordTensor = RecordTensor & { stored: StoredTensor };

/** The record's tensors that are stored on disk. */
export function storedTensors(
  plan: Pick<Rules, 'strategy' | 'columns'>,
  storage: Storage,
): StoredRecordTensor[] {
  return recordTensors(plan, storage).filter(
    (tensor): tensor is StoredRecordTensor => !!tensor.stored,
  );
}

/** Whether the tensor has one cell for each cell of its column. */
export function holdsCells({ role }: RecordTensor): boolean {
  return role === 'values' || role === 'valid';
}

/** Whether the tensor describes a pack's segments rather than one column. */
export function describesSegments({ role }: RecordTensor): boolean {
  return role === 'segment-ids' || role === 'positions' || role === 'segment-lengths';
}
