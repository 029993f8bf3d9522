// The selected columns of the rows that were read, with cached inputs for planning.
import type { Dataset, DatasetStructure } from '../columns/dataset.js';
import { isFloat } from '../columns/dtype.js';
import { narrow } from '../columns/narrow.js';
import { planningConfig, type Draft } from '../config/draft.js';
import { fingerprint } from '../config/forms.js';
import { solverFor } from '../engines/solver.js';
import { dryRun } from '../plan/dry-run.js';
import { lossesOf } from '../plan/losses.js';
import type { Solver } from '../plan/packing/programme.js';
import { planInput, planStrategy, type Planned } from '../plan/plan.js';
import { makeRules } from '../plan/rules.js';
import { listedBytes } from '../plan/size.js';
import { withDrawnShares, withoutShares } from '../plan/split-draw.js';
import type { Plan } from '../plan/types.js';
import { asStructure, distinctShapes, type DistinctShapes } from '../profile/distinct-shapes.js';
import type { Examples } from '../steps/applied.js';
import type { Step } from '../steps/kind.js';
import { tokenDecoders, type TokenDecoder } from '../steps/tokens/decode.js';
import { Job } from '../system/job.js';
import { valueAt } from './cell-text.js';

/** Above this `DistinctShapes.work`, collecting the distinct shapes is not worth the memory. */
const MOST_WORK = 5e6;
/** How many values are looked at for the estimate of size, over all the columns. */
const SAMPLED_VALUES = 8192;

/** The mean encoded size of a value in each non-float column, sampled from the first batch. */
function sampleValueBytes(dataset: Dataset): Map<string, number> {
  const [batch] = dataset.batches();
  const columns = batch?.columns.filter(({ dtype }) => !isFloat(dtype)) ?? [];
  return new Map(
    columns.map((column) => {
      const { length, offsets, data } = column.values;
      const count = Math.min(length, Math.ceil(SAMPLED_VALUES / columns.length));
      let bytes = 0;
      for (let sample = 0; sample < count; sample++) {
        const index = Math.floor((sample * length) / count);
        bytes += listedBytes(
          offsets
            ? data.subarray(offsets[index], offsets[index + 1])
            : BigInt((valueAt(column, index) ?? 0) as number | bigint | boolean),
        );
      }
      return [column.name, count > 0 ? bytes / count : 1];
    }),
  );
}

/** A plan, and the dataset with its rows assigned to the plan's splits. */
export interface PlannedRows extends Planned {
  rows: Dataset;
}

export class Selection {
  readonly dataset: Dataset;
  readonly distinct?: DistinctShapes;
  /** What plans are computed from: the distinct shapes if there are any, or else all the rows. */
  readonly structure: DatasetStructure;
  readonly valueBytes: Map<string, number>;
  #planned?: { key: string; planned: PlannedRows };
  readonly #steps: readonly Step[];
  #decoders?: TokenDecoder[];

  constructor(all: Dataset & Pick<Examples, 'applied'>, columns: readonly string[] | undefined) {
    this.#steps = all.applied?.steps ?? [];
    this.dataset = narrow(all, columns);
    this.distinct = distinctShapes(this.dataset, MOST_WORK);
    this.structure = this.distinct ? asStructure(this.distinct) : this.dataset;
    this.valueBytes = sampleValueBytes(this.dataset);
  }

  /** Loads the solver, and returns a function that makes the plan on demand. */
  async planner(draft: Draft): Promise<() => PlannedRows> {
    const solver = await solverFor(draft.strategy);
    return () => this.#plan(draft, solver);
  }

  async decoders(): Promise<TokenDecoder[]> {
    return (this.#decoders ??= await tokenDecoders(this.#steps, new Job()));
  }

  /** The distinct shapes carry no labels, so this takes a pass over all the rows. */
  losses(draft: Draft): Plan['losses'] {
    if (!this.dataset.labels) return undefined;
    const rules = makeRules(
      planInput(this.structure, withoutShares(planningConfig(draft))),
      draft.strategy,
    );
    return lossesOf(this.dataset, dryRun(this.dataset, rules));
  }

  #plan(draft: Draft, solver?: Solver): PlannedRows {
    const key = fingerprint(draft);
    if (this.#planned?.key !== key) {
      const config = planningConfig(draft);
      const rows = withDrawnShares(this.dataset, config);
      const data = rows === this.dataset ? this.structure : rows;
      this.#planned = {
        key,
        planned: { ...planStrategy(planInput(data, config, solver), draft.strategy), rows },
      };
    }
    return this.#planned.planned;
  }
}
