import { HemlineError, UsageError } from '../base/errors.js';
import type { Dataset, DatasetStructure } from '../columns/dataset.js';
import { parseConfig, strategyOf, type Config, type Settings } from '../config/schema.js';
import { HISTOGRAM_AXES, STRATEGIES, type Strategy } from '../config/values.js';
import { withDataset } from '../driver/open.js';
import { addTrainedTokens } from '../driver/trained-tokens.js';
import { solverFor } from '../engines/solver.js';
import { planInput, planStrategy, withinBudget, type Planned } from '../plan/plan.js';
import { withDrawnShares } from '../plan/split-draw.js';
import { strategyFor } from '../plan/strategies/list.js';
import type { Plan } from '../plan/types.js';
import { findFiles } from '../sources/files/splits.js';
import { readHistogram } from '../sources/histogram-file.js';
import { Job, type JobOptions } from '../system/job.js';
import { explained } from '../system/os-errors.js';

export interface PlanSettings extends Settings {
  /** A file of `length,count` lines to plan from, in place of sources. */
  histogram?: string;
}

async function histogramStructure(file: string, config: Config): Promise<DatasetStructure> {
  if (config.sources.length > 0 || config.split.size > 0 || config.steps.length > 0) {
    throw new UsageError(
      '--histogram takes the place of sources, and has no rows to split or to take through steps. Give one or the other.',
    );
  }
  config.axes = HISTOGRAM_AXES;
  return readHistogram(file);
}

function withPlanner<Result>(
  { histogram, ...settings }: PlanSettings,
  options: JobOptions | undefined,
  strategiesFor: (config: Config) => readonly Strategy[],
  use: (planOne: (strategy: Strategy) => Planned, config: Config, job: Job) => Result,
): Promise<Result> {
  return explained(async () => {
    const config = parseConfig(settings);
    const job = new Job(options, config.threads);
    const planFor = async (data: DatasetStructure | Dataset): Promise<Result> => {
      const ofReading = job.notices;
      const drawn = withDrawnShares(data, config);
      const input = planInput(drawn, config, await solverFor(...strategiesFor(config)));
      const planOne = (strategy: Strategy): Planned => {
        const planned = planStrategy(input, strategy);
        if ('batches' in drawn) addTrainedTokens(drawn, planned.plan);
        for (const notice of planned.plan.notices) job.notice(notice);
        planned.plan.notices.unshift(...ofReading);
        return planned;
      };
      return use(planOne, config, job);
    };
    if (histogram !== undefined) return planFor(await histogramStructure(histogram, config));
    return withDataset(await findFiles(config, job), config, job, { values: false }, planFor);
  });
}

/** A dry run: the plan that `convert` would follow, with the very numbers that it would write. */
export function plan(settings: PlanSettings, options?: JobOptions): Promise<Plan> {
  return withPlanner(
    settings,
    options,
    (config) => [strategyOf(config)],
    (planOne, config) => withinBudget(planOne(strategyOf(config))).plan,
  );
}

export interface Comparison {
  plans: Plan[];
  /** Pack has no plan for data that cannot be packed, and is listed here instead. */
  refused: { strategy: Strategy; reason: string }[];
}

/** A dry run of every strategy, from one reading of the sources. One over the budget has a notice. */
export function compare(
  settings: Omit<PlanSettings, 'strategy'>,
  options?: JobOptions,
): Promise<Comparison> {
  return withPlanner(
    settings,
    options,
    () => STRATEGIES,
    (planOne, _, job) => {
      const { plans, refused }: Comparison = { plans: [], refused: [] };
      for (const strategy of STRATEGIES) {
        try {
          const { plan: made, breaches } = planOne(strategy);
          for (const breach of breaches) job.notice(`Under ${strategy}, ${breach}`);
          plans.push({ ...made, notices: [...made.notices, ...breaches] });
        } catch (error) {
          if (!strategyFor({ strategy }).packs || !(error instanceof HemlineError)) throw error;
          refused.push({ strategy, reason: error.message });
        }
      }
      return { plans, refused };
    },
  );
}
