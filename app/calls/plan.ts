import type { DataOutline } from '../columns/dataset.js';
import {
  HISTOGRAM_AXES,
  parseConfig,
  STRATEGIES,
  strategyOf,
  type Config,
  type Settings,
  type Strategy,
} from '../config/schema.js';
import { UsageError } from '../errors.js';
import { Job, type JobOptions } from '../job.js';
import { makePlans } from '../plan/plan.js';
import type { Plan } from '../plan/types.js';
import { readHistogram } from '../sources/histogram-file.js';
import { withDataset } from '../sources/open.js';
import { findFiles } from '../sources/splits.js';
import { explained } from './explained.js';

export interface PlanSettings extends Settings {
  /** A file of `length,count` lines to plan from, in place of sources. */
  histogram?: string;
}

async function histogramOutline(file: string, config: Config): Promise<DataOutline> {
  if (config.sources.length > 0 || config.split.size > 0) {
    throw new UsageError(
      '--histogram takes the place of sources, and has no rows to split. Give one or the other.',
    );
  }
  config.axes = HISTOGRAM_AXES;
  return readHistogram(file);
}

function planEach(
  { histogram, ...settings }: PlanSettings,
  options: JobOptions | undefined,
  strategiesFor: (config: Config) => readonly Strategy[],
): Promise<Plan[]> {
  return explained(async () => {
    const config = parseConfig(settings);
    const job = new Job(options, config.threads);
    const planFor = (data: DataOutline): Plan[] => {
      const ofReading = job.notices;
      return makePlans(data, config, strategiesFor(config)).map((made) => {
        for (const notice of made.notices) job.notice(notice);
        return { ...made, notices: [...ofReading, ...made.notices] };
      });
    };
    if (histogram !== undefined) return planFor(await histogramOutline(histogram, config));
    return withDataset(await findFiles(config, job), config, job, { values: false }, planFor);
  });
}

/** A dry run: the plan that `convert` would follow, with the very numbers that it would write. */
export async function plan(settings: PlanSettings, options?: JobOptions): Promise<Plan> {
  return (await planEach(settings, options, (config) => [strategyOf(config)]))[0]!;
}

/** A dry run of every strategy, from one reading of the sources. */
export async function compare(
  settings: Omit<PlanSettings, 'strategy'>,
  options?: JobOptions,
): Promise<{ plans: Plan[] }> {
  return { plans: await planEach(settings, options, () => STRATEGIES) };
}
