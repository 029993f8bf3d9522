// Builds a column a row at a time, from whole tensors or from lists of runs of values.
import type { Column } from './batch.js';
import { isText, sizeBytes, type Dtype } from './dtype.js';
import { IntList, type Values } from './values.js';

export interface Tensor {
  shape: readonly number[];
  values: Values;
}

/** `parts` must all be stored as `dtype`. */
export function joinValues(dtype: Dtype, parts: readonly Values[]): Values {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const data = Buffer.concat(
    parts.map((part) => part.data.subarray(part.offsets?.[0], part.offsets?.at(-1))),
  );
  if (!isText(dtype)) return { dtype, length, data };
  const offsets = new Int32Array(length + 1);
  let at = 0;
  for (const part of parts) {
    for (let index = 0; index < part.length; index++, at++)
      offsets[at + 1] = offsets[at]! + part.offsets![index + 1]! - part.offsets![index]!;
  }
  return { dtype, length, data, offsets };
}

export function textValues(dtype: Dtype, texts: readonly (string | Uint8Array)[]): Values {
  const parts = texts.map((text) => (typeof text === 'string' ? Buffer.from(text) : text));
  const offsets = new Int32Array(parts.length + 1);
  parts.forEach((part, index) => (offsets[index + 1] = offsets[index]! + part.length));
  return { dtype, length: parts.length, data: Buffer.concat(parts), offsets };
}

export class ColumnBuilder {
  readonly #dtype: Dtype;
  readonly #ends: IntList[];
  readonly #totals: number[];
  readonly #parts: Values[] = [];
  readonly #nullRows: number[] = [];
  readonly #shapes = new IntList();
  #rows = 0;

  constructor(dtype: Dtype, rank: number) {
    this.#dtype = dtype;
    this.#totals = Array<number>(rank).fill(0);
    this.#ends = this.#totals.map(() => new IntList());
    for (const ends of this.#ends) ends.push(0);
  }

  /** Adds a list on `axis`, whose items must follow. A list on axis 0 starts a row. */
  addList(axis: number, length: number): void {
    if (axis === 0) this.#rows++;
    this.#ends[axis]!.push((this.#totals[axis]! += length));
  }

  /**
   * Adds the lists of `count` tensors of one shape, which lie on the last axes, and their values.
   */
  addBlocks(count: number, shape: readonly number[], values: Values): void {
    const first = this.#ends.length - shape.length;
    let lists = count;
    for (const [axis, length] of shape.entries()) {
      for (let list = 0; list < lists; list++) this.addList(first + axis, length);
      lists *= length;
    }
    if (this.#ends.length === 0) this.#rows += count;
    this.#parts.push(values);
  }

  /** If every row is added with this method, the column keeps the shapes of empty tensors too. */
  addRow(tensor: Tensor | undefined): void {
    for (const axis of this.#ends.keys()) this.#shapes.push(tensor?.shape[axis] ?? -1);
    if (tensor) {
      this.addBlocks(1, tensor.shape, tensor.values);
      return;
    }
    this.#nullRows.push(this.#rows);
    const dtype = this.#dtype;
    if (this.#ends.length > 0) this.addList(0, 0);
    else if (isText(dtype)) this.addBlocks(1, [], textValues(dtype, ['']));
    else this.addBlocks(1, [], { dtype, length: 1, data: new Uint8Array(sizeBytes(dtype)) });
  }

  /** With `mayKeepValues`, the values of a lone tensor become the column's without a copy. */
  build(name: string, mayKeepValues = false): Column {
    const levels: Column['levels'] = this.#ends.map((ends) => ({ offsets: ends.toArray() }));
    const isLone = mayKeepValues && this.#parts.length === 1;
    const values = isLone ? this.#parts[0]! : joinValues(this.#dtype, this.#parts);
    const hasShapes = levels.length > 1 && this.#shapes.length === this.#rows * levels.length;
    const shapes = hasShapes ? this.#shapes.toArray() : undefined;
    const column: Column = { name, dtype: this.#dtype, levels, values, shapes };
    if (this.#nullRows.length > 0) {
      const valid = new Uint8Array(this.#rows).fill(1);
      for (const row of this.#nullRows) valid[row] = 0;
      (levels[0] ?? column).valid = valid;
    }
    return column;
  }
}

/** A row without a tensor is null. The tensors must have one dtype and one rank. */
export function columnOf(
  name: string,
  rows: readonly (Tensor | undefined)[],
  mayKeepValues = false,
): Column {
  const first = rows.find((tensor) => tensor !== undefined);
  const builder = new ColumnBuilder(first?.values.dtype ?? 'float32', first?.shape.length ?? 0);
  for (const tensor of rows) builder.addRow(tensor);
  return builder.build(name, mayKeepValues);
}
