import { DataError } from '../base/errors.js';
import { counted, grouped, quoted } from '../base/wording.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { NoRowsLeft } from '../columns/part.js';
import type { Notice } from '../config/advice.js';
import { splitShares, type Config } from '../config/schema.js';
import type { Strategy } from '../config/values.js';
import { lengthStatistics } from '../profile/length-statistics.js';
import { dryRun, type DryRun } from './dry-run.js';
import { lossesOf, overBudget } from './losses.js';
import { noticesFor } from './notices.js';
import type { Pattern } from './packing/pattern.js';
import type { Solver } from './packing/programme.js';
import { checkPointers } from './pointers.js';
import { makeRules } from './rules.js';
import type { PlanInput } from './shapes.js';
import { recordColumns } from './storage.js';
import { strategyFor } from './strategies/list.js';
import { cellsOf, paddedShape, type Bucket, type Plan, type Rules } from './types.js';
import { checkNearGroups } from './uneven-rows.js';

/** At up to ten bytes a cell, this keeps a record under the 2 GiB of a protocol buffer. */
const MAX_RECORD_CELLS = 2 ** 27;

function sizeBuckets(rules: Rules, { splits, longest }: DryRun, config: Config): Bucket[] {
  return longest.map((lengths, bucket) => {
    const records = splits.reduce((sum, split) => sum + split.records[bucket]!, 0);
    const widths = rules.dimensions.map((_, dimension) => {
      const measured = {
        dimension,
        bucket,
        longest: records > 0 ? lengths[dimension] : undefined,
        longestOfAll: Math.max(...longest.map((own) => own[dimension]!)),
      };
      return strategyFor(rules).widthOf(measured, rules, config);
    });
    return { widths, records };
  });
}

function checkRecordSize(rules: Rules, bucket: Bucket): void {
  const columns = recordColumns(rules);
  const shapes = columns.map((column) => paddedShape(column, bucket));
  const cells = shapes.map(cellsOf);
  if (bucket.records === 0 || cells.reduce((sum, count) => sum + count, 0) <= MAX_RECORD_CELLS)
    return;
  const largest = cells.indexOf(Math.max(...cells));
  throw new DataError(
    `Padded to ${shapes[largest]!.map(grouped).join(' x ')}, ${quoted(columns[largest]!.name)} takes a ` +
      `record over the limit of ${grouped(MAX_RECORD_CELLS)} cells. Lower --length${strategyFor(rules).packs ? ' and --max-segments' : ''}, or choose --strategy ragged.`,
  );
}

/** Adds the padding to the ledger, and returns the efficiency. */
function countPadding(rules: Rules, buckets: readonly Bucket[], ledger: DryRun['ledger']): number {
  let [values, cells] = [0, 0];
  for (const bucket of buckets) checkRecordSize(rules, bucket);
  for (const [index, column] of recordColumns(rules).entries()) {
    if (!column.shape.includes(null)) continue;
    const account = ledger.columns[index]!;
    const padded = buckets.reduce(
      (sum, bucket) => sum + bucket.records * cellsOf(paddedShape(column, bucket)),
      0,
    );
    account.padding = padded - account.written;
    if (!rules.columns[index]!.shape.includes(null)) continue;
    values += account.written;
    cells += padded;
  }
  return cells > 0 ? values / cells : 1;
}

/** A plan's figures. It also adds the padding to the ledger. */
export function measureLayout(
  rules: Rules,
  buckets: readonly Bucket[],
  { ledger, squares }: Pick<DryRun, 'ledger' | 'squares'>,
): Pick<Plan, 'widths' | 'records' | 'efficiency' | 'attentionEfficiency'> {
  const [{ main }, { pads }] = [rules, strategyFor(rules)];
  const widths = pads && main !== null ? buckets.map((own) => own.widths[main]!) : [];
  const pairs = widths.reduce((sum, width, at) => sum + width * width * buckets[at]!.records, 0);
  return {
    widths,
    records: ledger.records,
    efficiency: pads ? countPadding(rules, buckets, ledger) : 1,
    attentionEfficiency: pairs > 0 ? squares / pairs : 1,
  };
}

export function allDropped({ rows }: DryRun['ledger']): NoRowsLeft {
  return new NoRowsLeft(
    `All ${counted(rows.dropped, 'row')} would be dropped. Raise --length, choose another --overflow or --nulls, or leave out a column.`,
  );
}

export interface Planned {
  plan: Plan;
  advice: Notice[];
  /**
   * Under `pack`, each split's patterns. They are not in the plan, as there may be too many for a
   * manifest.
   */
  patterns?: Pattern[][];
  /** A sentence for each limit of the config that the plan exceeds. */
  breaches: string[];
}

export function planStrategy(input: PlanInput, strategy: Strategy): Planned {
  const { data, config } = input;
  const rules = makeRules(input, strategy);
  const module = strategyFor(rules);
  const nearGroups = checkNearGroups(rules, input, module.packs);
  module.prepare?.(rules, input);
  const counts = dryRun(data, rules);
  const { ledger, splits } = counts;
  if (ledger.records === 0) throw allDropped(ledger);
  checkPointers(data.columns, rules, ledger);
  const buckets = sizeBuckets(rules, counts, config);
  const packed = module.join?.(rules, input, counts, buckets);
  const losses = lossesOf(data, counts);
  const plan: Plan = {
    ...rules,
    ...measureLayout(rules, buckets, counts),
    ...(packed && { packing: packed.packing }),
    ...(losses && { losses }),
    buckets,
    splits,
    ledger,
    notices: [],
  };
  const advice = [...nearGroups, ...noticesFor(plan, input)];
  plan.notices = advice.map(({ text }) => text);
  return { plan, advice, patterns: packed?.patterns, breaches: overBudget(plan, config) };
}

/** Gathers the input that every strategy plans from. This reads no values and touches no file. */
export function planInput(data: DatasetStructure, config: Config, solver?: Solver): PlanInput {
  if (splitShares(config).length > 0 && !data.shares) throw new Error('The shares are not drawn');
  return { data, config, statistics: lengthStatistics(data, config.nulls), solver };
}

/** Throws unless the plan keeps to its budget. */
export function withinBudget(planned: Planned): Planned {
  if (planned.breaches.length > 0) throw new DataError(planned.breaches.join(' '));
  return planned;
}
