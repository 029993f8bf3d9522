// The Spark job for any pipeline: it runs Hemline itself, in parts, and merges them.
import path from 'node:path';
import type { Config } from '../config/schema.js';
import { findUnpinned } from '../driver/parts/pinned.js';
import { isOutputFolder } from '../sources/files/folder-files.js';
import { compileSteps } from '../steps/compile.js';
import { installedPath, isInstalledApp } from '../system/installation.js';
import type { Job } from '../system/job.js';
import { outputPath } from '../system/local-path.js';
import { constant } from '../write/python.js';
import { sparkPartsProgram } from './spark-program.js';

/** The command that starts this Hemline. Under Electron there is no Node to name. */
function ownCommand(): string[] {
  const isNode = !isInstalledApp && !process.versions.electron;
  return isNode ? [process.execPath, installedPath('dist', 'bin', 'hemline.js')] : [];
}

/** `reason` says what of the pipeline the job that needs only Python cannot do. */
export function sparkPartsSource(
  pipeline: string,
  config: Config,
  reason: string,
  job: Job,
): string {
  compileSteps(config);
  const { output } = config;
  const isPinned = findUnpinned(config) === undefined;
  job.notice(
    `Because of ${reason}, the job runs Hemline itself on the executors. They need it installed, and must see ${pipeline}, the sources and the output at the same paths as the driver.`,
  );
  if (!isPinned)
    job.notice(
      "The pipeline is not pinned, so the job first runs it on the driver, with the pipeline's own sources as a sample. Keep those small, and give the job all the sources as its arguments.",
    );
  const isFree = output !== undefined && !isOutputFolder(output);
  return sparkPartsProgram([
    constant('PIPELINE', path.resolve(pipeline)),
    '# One that is not is first run on its own sources, which are then a sample that pins it.',
    constant('IS_PINNED', isPinned),
    constant('OUTPUT: str | None', isFree ? path.resolve(outputPath(output)) : null),
    '# The Hemline that wrote this job. A machine that lacks it runs the hemline on its PATH.',
    constant('EXPORTER: list[str]', ownCommand()),
  ]);
}
