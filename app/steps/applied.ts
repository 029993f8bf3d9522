// The rows that a job lays out, with a record of how the steps made them.
import type { ColumnInfo, OpenDataset, StepLedger } from '../columns/dataset.js';
import type { Manifest } from '../folder/manifest.js';
import type { Step } from './kind.js';
import type { Assumption } from './runner/assumptions.js';

/** Its settings hold all that it chose and learned. */
export interface AppliedStep extends Step {
  ledger: StepLedger;
  /** As in the ledger's `dropped`, but with the columns that lost nothing too. */
  values: NonNullable<StepLedger['dropped']>['columns'];
  /** It ran on all the rows in every part of a job, and another part counts it. */
  isRepeated?: boolean;
  /** The columns that it got, and the names of those whose values it made or reshaped. */
  input: ColumnInfo[];
  changed: string[];
}

export interface Applied {
  /** The columns as they were read, before any step. */
  sourceColumns: ColumnInfo[];
  /** In the order in which they ran. */
  steps: AppliedStep[];
  /** Where the tensor steps ran. */
  tensors?: Manifest['engine']['tensors'];
  resizer?: Manifest['engine']['images'];
  /** What these steps took to be true of the later ones. */
  assumptions?: Assumption[];
  melEngine?: Manifest['engine']['logMel'];
}

export interface Examples extends OpenDataset {
  /** Absent where the rows are as they were read. */
  applied?: Applied;
  inherited?: Manifest['inherited'];
}
