import type { ColumnInfo } from '../columns/dataset.js';
import type { PadValue } from '../plan/types.js';
import type { Cells } from '../system/native.js';

/** Lays a column's values out in records. Every engine gives the encoder the same cells. */
export interface Engine {
  name: 'native' | 'tensorflow';
  /** `cpu` or `gpu:N`. */
  device: string;
  /** Why it cannot hold this column exactly, or nothing where it can. */
  refusal(column: ColumnInfo, padValue: PadValue): string | undefined;
  /**
   * Returns the same cells, however it likes to hold them. Every run's count is a multiple of
   * `block`: the cells in the fixed axes below the last one that varies.
   */
  lay(cells: Cells, block: number): Cells;
}

/** The addon's encoder pads as it writes, so there is nothing to lay out beforehand. */
export const nativeEngine: Engine = {
  name: 'native',
  device: 'cpu',
  refusal: () => undefined,
  lay: (cells) => cells,
};
