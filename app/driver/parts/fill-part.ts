// Converts one part's rows, and counts what became of them. It may be left with none at any point.
import path from 'node:path';
import { NoRowsLeft, type Part } from '../../columns/part.js';
import { strategyOf, type Config } from '../../config/schema.js';
import { chooseEngine } from '../../engines/choose.js';
import { solverFor } from '../../engines/solver.js';
import { planInput, planStrategy } from '../../plan/plan.js';
import { makeRules } from '../../plan/rules.js';
import { withDrawnShares } from '../../plan/split-draw.js';
import type { SplitFile } from '../../sources/files/splits.js';
import type { Examples } from '../../steps/applied.js';
import { compileSteps } from '../../steps/compile.js';
import { describeDivision, divide, type Division } from '../../steps/division.js';
import { keepOwnRows } from '../../steps/runner/part-rows.js';
import { RowStream } from '../../steps/runner/stream.js';
import type { Job } from '../../system/job.js';
import { checkDiskSpace } from '../../write/disk-space.js';
import { defaultName } from '../default-name.js';
import type { Description } from '../describe-folder.js';
import { fillFolder } from '../fill-folder.js';
import { mediaOf, openDataset, usesTensors } from '../open.js';
import { addTrainedTokens } from '../trained-tokens.js';
import { layoutDigests } from './identity.js';
import type { PartManifest } from './part-folder.js';
import { checkPlanPinned } from './pinned.js';
import { tallyLayout, tallyRows, type Tally } from './tally.js';

export interface PartJob {
  files: readonly SplitFile[];
  config: Config;
  part: Part;
  job: Job;
}

interface Converted {
  tally: Tally;
  /** Absent where there are no records. */
  description?: Description;
  layout?: PartManifest['layout'];
  commonNotices?: string[];
}

/** The caller closes the result. */
async function openOwnRows({ files, config, job }: PartJob, division: Division): Promise<Examples> {
  const { part, share } = division;
  const opened = await openDataset(files, config, job, { values: true, share, division });
  const rows = new RowStream(opened, job);
  try {
    await rows.view((stored) => withDrawnShares(stored, config));
    return opened.part ? rows.stored : await keepOwnRows(rows, part, job);
  } catch (error) {
    await rows.close();
    throw error;
  }
}

async function layOut(staging: string, rows: Examples, work: PartJob): Promise<Converted> {
  const { files, config, job } = work;
  const strategy = strategyOf(config);
  const input = planInput(rows, config, await solverFor(strategy));
  const tally = tallyRows(rows, config);
  let planned;
  try {
    // A budget is of the whole job, so it is for `merge` to hold to.
    planned = planStrategy(input, strategy);
  } catch (error) {
    if (!(error instanceof NoRowsLeft)) throw error;
    return { tally: { ...tally, layout: tallyLayout(input, makeRules(input, strategy)) } };
  }
  const { plan, patterns } = planned;
  checkPlanPinned(plan, config);
  addTrainedTokens(rows, plan);
  for (const notice of plan.notices) job.notice(notice);
  checkDiskSpace(config.output!, plan, config);
  const layout = tallyLayout(input, plan, plan);
  const { manifest, settings } = await fillFolder(staging, files, {
    // Any part may have skipped rows, so all write the pipeline that skips them again.
    dataset: { ...rows, skipped: Number(config.badRows === 'skip') },
    plan,
    patterns,
    engine: chooseEngine(config, await usesTensors(config), job),
    config,
    name: config.name ?? defaultName(files, config),
    job,
    relative: (file) => path.resolve(file),
  });
  // One part's padding may have a single value where the whole job's has not.
  if (settings.unpadValue)
    settings.unpadValue = config.unpadValue.size > 0 ? config.unpadValue : undefined;
  // Without `steps`, a pipeline pins only what its transforms give, and not what they get.
  const unpinned = (rows.applied?.sourceColumns ?? []).filter(
    ({ name, untyped }) => config.steps.length === 0 && config.transform.has(name) && !untyped,
  );
  const description = { manifest, settings };
  return {
    tally: { ...tally, layout },
    description,
    layout: await layoutDigests(description, unpinned),
  };
}

async function convert(staging: string, work: PartJob, division: Division): Promise<Converted> {
  let rows: Examples;
  try {
    rows = await openOwnRows(work, division);
  } catch (error) {
    if (!(error instanceof NoRowsLeft) || !error.gone?.part) throw error;
    const { commonNotices } = error.gone.part;
    return { tally: tallyRows(error.gone, work.config), commonNotices };
  }
  try {
    return { ...(await layOut(staging, rows, work)), commonNotices: rows.part!.commonNotices };
  } finally {
    rows.close();
  }
}

/** Writes the part's shards into `staging`. */
export async function fillPart(
  staging: string,
  work: PartJob,
): Promise<
  Pick<PartManifest, 'tally' | 'notices' | 'isByKey'> & Pick<Converted, 'description' | 'layout'>
> {
  const { files, config, part, job } = work;
  const steps = compileSteps(config);
  const division = divide(steps, config, part, (await mediaOf(files, config)).medium);
  const notice = describeDivision(division, steps);
  if (notice) job.notice(notice);
  const early = job.notices;
  const { commonNotices: common = early, ...converted } = await convert(staging, work, division);
  return {
    ...converted,
    isByKey: division.share?.keys !== undefined && part.count > 1,
    notices: { common, own: job.notices.filter((own) => !common.includes(own)) },
  };
}
