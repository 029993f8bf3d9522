import path from 'node:path';
import { DataError, UsageError } from '../base/errors.js';
import { describeFolder } from '../driver/describe-folder.js';
import { findParts } from '../driver/parts/find-parts.js';
import { describeMerged, gatherShards } from '../driver/parts/merged-folder.js';
import { checkDestination, realTarget } from '../folder/destination.js';
import type { Manifest } from '../folder/manifest.js';
import { clearDeadJobs, publishFolder, recoverFolder } from '../folder/staging.js';
import { Job, type JobOptions } from '../system/job.js';
import { inputPath, outputPath } from '../system/local-path.js';
import { explained } from '../system/os-errors.js';
import { keepEditedFiles } from './convert-from.js';
import type { Converted } from './converted.js';

export interface MergeSettings {
  /** The folder to write. */
  output: string;
  /** Replaces an output that is there. */
  overwrite?: boolean;
}

/**
 * Joins the parts that `runPart` wrote into one ordinary output folder, and encodes nothing again.
 * Each of `folders` is a part, or has parts as its subfolders. The parts stay as they are.
 */
export function merge(
  folders: string | readonly string[],
  { output: given, overwrite = false }: MergeSettings,
  options?: JobOptions,
): Promise<Converted> {
  return explained(async () => {
    const named = [folders].flat().map(inputPath);
    if (named.length === 0) throw new UsageError('Name the folders of the parts to merge.');
    if (!given) throw new UsageError('There is no folder to write. Name one with -o DIR.');
    const [output, job] = [outputPath(given), new Job(options)];
    const parts = await findParts(named);
    const inside = realTarget(output) + path.sep;
    const own = parts.find(({ folder }) => inside.startsWith(realTarget(folder) + path.sep));
    if (own)
      throw new DataError(
        `${output} is within the part ${own.folder}. Name another folder with -o.`,
      );
    await recoverFolder(output);
    clearDeadJobs(output);
    const destination = { folder: output, overwrite, sources: [] };
    checkDestination(destination);
    const { manifest, settings } = await describeMerged(parts, output, job);
    const fill = async (staging: string): Promise<Manifest> => {
      const shards = await gatherShards(staging, parts, manifest, job);
      await keepEditedFiles(output, staging, job);
      const whole = { ...manifest, shards, notices: job.notices };
      const described = await describeFolder(staging, { manifest: whole, settings });
      await job.pause();
      return described;
    };
    return {
      output: path.resolve(output),
      ...(await publishFolder(destination, fill, job.signal)),
    };
  }, given);
}
