// The main job. It is apart from `convert` so that the library's public types do not lead to those
// of the steps, and so to TensorFlow's, which fail a strict type check.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UsageError } from '../base/errors.js';
import { parseConfig, strategyOf, type Settings } from '../config/schema.js';
import { defaultName } from '../driver/default-name.js';
import { usesTensors, withDataset } from '../driver/open.js';
import { addTrainedTokens } from '../driver/trained-tokens.js';
import { chooseEngine } from '../engines/choose.js';
import { solverFor } from '../engines/solver.js';
import { checkDestination } from '../folder/destination.js';
import { keepEdits } from '../folder/edits.js';
import { MANIFEST_FILE, type Manifest } from '../folder/manifest.js';
import { clearDeadJobs, publishFolder, recoverFolder } from '../folder/staging.js';
import { planInput, planStrategy, withinBudget } from '../plan/plan.js';
import { withDrawnShares } from '../plan/split-draw.js';
import { findFiles } from '../sources/files/splits.js';
import { Job, type JobOptions } from '../system/job.js';
import { outputPath } from '../system/local-path.js';
import { explained } from '../system/os-errors.js';
import { clearTempNames } from '../system/temp-file.js';
import { checkDiskSpace } from '../write/disk-space.js';
import { OnePass, WrongGuess } from '../write/one-pass.js';
import type { Converted } from './converted.js';

const LOAD_AFTER_MS = 15;

export async function keepEditedFiles(output: string, staging: string, job: Job): Promise<void> {
  if (!existsSync(path.join(output, MANIFEST_FILE))) return;
  const { readerSource } = await import('../export/readers.js');
  for (const notice of keepEdits(output, staging, readerSource)) job.notice(notice);
}

/** The main job, on the rows that `read` supplies. A window has usually read them already. */
export function convertFrom(
  read: typeof withDataset,
  settings: Settings,
  options?: JobOptions,
  notices: readonly string[] = [],
): Promise<Converted> {
  return explained(async () => {
    const config = parseConfig(settings);
    if (config.output === undefined)
      throw new UsageError('There is no folder to write. Name one with -o DIR.');
    const [output, overwrite] = [outputPath(config.output), config.overwrite];
    const strategy = strategyOf(config);
    const job = new Job(options, config.threads);
    for (const notice of notices) job.notice(notice);
    const hasTensors = await usesTensors(config);
    await recoverFolder(output);
    clearDeadJobs(output);
    await clearTempNames();
    const files = await findFiles(config, job);
    const destination = { folder: output, overwrite, sources: files.map((file) => file.path) };
    checkDestination(destination);
    const engine = chooseEngine(config, hasTensors, job);
    const name = config.name ?? defaultName(files, config);
    // It loads while the rows are read.
    const solver = solverFor(strategy);
    solver.catch(() => undefined);
    // So does the code that describes the folder, once the first rows have been asked for.
    const filling = setTimeout(LOAD_AFTER_MS).then(() =>
      Promise.all([import('../driver/fill-folder.js'), import('../driver/describe-folder.js')]),
    );
    filling.catch(() => undefined);
    const write = (staging: string, onePass?: OnePass): Promise<Manifest> =>
      read(files, config, job, { values: true, sink: onePass }, async (examples) => {
        const dataset = withDrawnShares(examples, config);
        const input = planInput(dataset, config, await solver);
        const { plan, patterns } = withinBudget(planStrategy(input, strategy));
        addTrainedTokens(dataset, plan);
        for (const notice of plan.notices) job.notice(notice);
        if (!onePass?.started) checkDiskSpace(output, plan, config);
        const work = { dataset, plan, patterns, engine, config, name, job, onePass };
        const [{ fillFolder }, { describeFolder, relativeTo }] = await filling;
        const beforeDescribing = (): Promise<void> => keepEditedFiles(output, staging, job);
        const description = await fillFolder(staging, files, {
          ...work,
          relative: relativeTo(output),
          beforeDescribing,
        });
        const manifest = await describeFolder(staging, description);
        // The last chance to stop, before anything is replaced.
        await job.pause();
        return manifest;
      });
    const inOnePass = (staging: string): Promise<Manifest> => {
      const onePass = new OnePass(staging, { config, name, engine, threads: job.threads });
      return write(staging, onePass).finally(() => onePass.close());
    };
    const manifest = await publishFolder(destination, inOnePass, job.signal).catch(
      (error: unknown) => {
        if (!(error instanceof WrongGuess)) throw error;
        return publishFolder(destination, write, job.signal);
      },
    );
    return { output: path.resolve(output), ...manifest };
  }, settings.output);
}
