// What one part counts. The tallies of all the parts add up to the counts of one run.
import type { DrawnShare, SkippedRow, StepLedger } from '../../columns/dataset.js';
import type { RowsGone } from '../../columns/part.js';
import type { Config } from '../../config/schema.js';
import type { Unpadded } from '../../folder/manifest.js';
import { dryRun } from '../../plan/dry-run.js';
import { keptLengths } from '../../plan/kept-lengths.js';
import type { PlanInput } from '../../plan/shapes.js';
import type { ClassLoss, Ledger, Plan, PlannedSplit, Rules } from '../../plan/types.js';
import type { Histogram } from '../../profile/histogram.js';
import type { Examples } from '../../steps/applied.js';
import { unpaddedBy } from '../../steps/tensors/unpad.js';

/** Of the rows that reached the layout. */
export interface LayoutTally extends Pick<Plan, 'packing'> {
  ledger: Omit<Ledger, 'steps'>;
  splits: PlannedSplit[];
  /** None where the layout dropped every row. */
  buckets: Plan['buckets'];
  /** For each dimension, the rows' lengths and the records'. */
  lengths: Histogram[];
  keptLengths: Histogram[];
  /** Of every class, whether or not it lost anything. */
  labels?: { column: string; classes: ClassLoss[] };
}

export interface Tally {
  skipped: number;
  skippedRows: SkippedRow[];
  shares: DrawnShare[];
  /** It ends at the step that left no row, if one did. `dropped` has every column that was counted. */
  steps: StepLedger[];
  unpadded: Unpadded[];
  /** The pipeline's columns that none of the rows has. */
  absent: string[];
  layout?: LayoutTally;
}

export function tallyRows(rows: RowsGone & Pick<Examples, 'applied'>, config: Config): Tally {
  const steps = rows.applied?.steps ?? [];
  return {
    skipped: rows.skipped,
    skippedRows: rows.skippedRows,
    shares: rows.shares ?? [],
    steps: (config.steps.length > 0 ? steps : []).map(({ ledger, values }) => ({
      ...ledger,
      dropped: { rows: ledger.dropped?.rows ?? 0, columns: values },
    })),
    unpadded: steps.flatMap(({ from, settings, isRepeated }) =>
      from === 'unpad' && !isRepeated ? unpaddedBy(settings) : [],
    ),
    absent: rows.part?.absent ?? [],
  };
}

/** There is no `plan` where `rules` drop every row. */
export function tallyLayout(
  { data, statistics }: PlanInput,
  rules: Rules,
  plan?: Plan,
): LayoutTally {
  const counts = dryRun(data, rules);
  const {
    ledger: { steps: _, ...ledger },
    splits,
  } = plan ?? counts;
  const { labels } = data;
  return {
    ledger,
    splits,
    buckets: plan?.buckets ?? [],
    packing: plan?.packing,
    lengths: rules.dimensions.map(({ members: [lead] }) => {
      const column = rules.columns.findIndex(({ name }) => name === lead!.column);
      return statistics[column]!.axes[lead!.axis]!.lengths;
    }),
    keptLengths: rules.dimensions.map((__, dimension) => keptLengths(data, rules, dimension)),
    labels: labels && {
      column: labels.column,
      classes: counts.classes.map((own, at) => ({ label: labels.values[at]!, ...own })),
    },
  };
}
