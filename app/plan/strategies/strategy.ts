// What the planner, the writer and the window need to know of a strategy.
import type { Notice } from '../../config/advice.js';
import type { Config, Settings } from '../../config/schema.js';
import type { DryRun } from '../dry-run.js';
import type { Pattern } from '../packing/pattern.js';
import type { PlanInput } from '../shapes.js';
import type { Bucket, Packing, Plan, Rules } from '../types.js';

/** What the dry run found on one dimension. */
export interface MeasuredDimension {
  dimension: number;
  bucket: number;
  /** The longest length that a record in this bucket keeps. Undefined if the bucket is empty. */
  longest?: number;
  longestOfAll: number;
}

export interface Packs {
  /** What the packs of each split hold. */
  patterns: Pattern[][];
  packing: Packing;
}

export interface StrategyModule {
  /** Whether the loader gives dense tensors, with padding and masks. */
  pads: boolean;
  /** Whether the records are sorted into buckets, each with widths of its own. */
  hasBuckets: boolean;
  /** Whether a record holds several rows, one after the other. */
  packs: boolean;
  /** Runs before the dry run. It may refuse the rules, or fill in widths that the data decides. */
  prepare?(rules: Rules, input: PlanInput): void;
  widthOf(measured: MeasuredDimension, rules: Rules, config: Config): number;
  /** Runs after the dry run, joins the rows into packs, and corrects the counts of records. */
  join?(rules: Rules, input: PlanInput, counts: DryRun, buckets: Bucket[]): Packs;
  /**
   * The setting that would fix a dimension's widths, or nothing where the config has fixed them.
   */
  missingSetting: (plan: Plan, dimension: number, config: Config) => string | undefined;
  notices?(plan: Plan, input: PlanInput): Notice[];
  /** The strategy's own settings, with values that reproduce this layout on other sources. */
  pin?(plan: Plan, config: Config): Settings;
}
