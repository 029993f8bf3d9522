import type { Dtype } from '../columns/dtype.js';
import type { TimeUnit } from '../columns/traits.js';
import type { ColumnType } from '../values/column-type.js';

/** Types that a later row has shown to be needed, and that the next reading uses from the start. */
export interface TypeOverrides {
  /** Columns to keep as plain text or bytes, because some value is not a number or a tensor. */
  plain: Set<string>;
  dtypes: Map<string, Dtype>;
  timeUnits: Map<string, TimeUnit>;
  /** For a column whose first values are unlike most, the type of the usual ones. */
  usual: Map<string, ColumnType>;
}

/** Thrown when a new override makes earlier batches wrong. */
export class ReadAgain extends Error {}
