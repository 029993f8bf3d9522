// Arrow's fixed-shape tensor is stored as one flat list. This gives it its axes back.
import type { Column, Level } from '../../columns/batch.js';
import { countUp } from '../../columns/vectors.js';
import { cellsOf } from '../../plan/types.js';
import type { ParsedColumn } from '../../system/native.js';
import { pickRows } from '../../values/pick-rows.js';

export interface TensorLayout {
  /** Of the values as they are stored, in row-major order. */
  shape: number[];
  /** The tensor's axis i is the stored axis permutation[i]. */
  permutation?: number[];
}

/** For each of `count` values in the tensors' own order, where it is stored. */
function storedPlaces({ shape }: TensorLayout, axes: readonly number[], count: number): Int32Array {
  let inTensor = [0];
  for (const axis of axes) {
    const stride = cellsOf(shape.slice(axis + 1));
    inTensor = inTensor.flatMap((start) =>
      Array.from({ length: shape[axis]! }, (_, index) => start + index * stride),
    );
  }
  const cells = inTensor.length;
  return countUp(count).map((at) => at - (at % cells) + inTensor[at % cells]!);
}

/** The innermost lists of `column` must be the flat tensors. */
export function withTensorAxes(column: ParsedColumn, layout: TensorLayout): ParsedColumn {
  const cells = cellsOf(layout.shape);
  if (cells === 0 || layout.shape.length === 0) return column;
  const axes = layout.permutation ?? [...layout.shape.keys()];
  const shape = axes.map((axis) => layout.shape[axis]!);
  const flat = column.levels.at(-1)!;
  if (flat.offsets.some((offset) => offset % cells !== 0))
    throw new Error('a tensor has not as many values as its shape');
  const count = flat.offsets.at(-1)!;
  const levels = shape.map((length, axis): Level => {
    if (axis === 0)
      return { ...flat, offsets: flat.offsets.map((offset) => (offset / cells) * length) };
    return { offsets: countUp(count / cellsOf(shape.slice(axis)) + 1, length) };
  });
  const { values, valid } = axes.every((axis, at) => axis === at)
    ? column
    : pickRows({ ...column, levels: [] } as Column, storedPlaces(layout, axes, count));
  return { ...column, levels: [...column.levels.slice(0, -1), ...levels], values, valid };
}
