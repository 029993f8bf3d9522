import { existsSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { DataError, UsageError } from '../base/errors.js';
import { partText, type Part } from '../columns/part.js';
import { parseConfig, type Settings } from '../config/schema.js';
import { fillPart } from '../driver/parts/fill-part.js';
import { filesDigest, settingsDigest } from '../driver/parts/identity.js';
import { readPart, writePart, type PartManifest } from '../driver/parts/part-folder.js';
import { checkPinned } from '../driver/parts/pinned.js';
import { checkDestination } from '../folder/destination.js';
import { MANIFEST_FILE, type Shard } from '../folder/manifest.js';
import { clearDeadJobs, publishFolder, recoverFolder } from '../folder/staging.js';
import { findFiles } from '../sources/files/splits.js';
import { packageInfo } from '../system/installation.js';
import { Job, type JobOptions } from '../system/job.js';
import { outputPath } from '../system/local-path.js';
import { explained } from '../system/os-errors.js';
import { clearTempNames } from '../system/temp-file.js';
import { changePipeline, readPipeline } from './pipeline.js';

export interface ConvertedPart {
  /** The folder, as an absolute path. */
  output: string;
  part: Part;
  /** A part may have none. */
  records: number;
  shards: Shard[];
  notices: string[];
}

const MOST_PARTS = 100_000;

function parsePart(given: Part | string): Part {
  const text = typeof given === 'string' ? given : partText(given);
  const [index = NaN, count = NaN] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (!(index < count && count <= MOST_PARTS))
    throw new UsageError(
      `--part ${text}: expected I/N, with I from 0 to N - 1 and N at most 100,000. The parts of 4 are 0/4 to 3/4.`,
    );
  return { index, count };
}

/** Whether the folder holds an earlier attempt at the same part, or nothing that could be lost. */
async function isOwnPlace(
  folder: string,
  own: Pick<PartManifest, 'part' | 'job'>,
): Promise<boolean> {
  if (!existsSync(path.join(folder, MANIFEST_FILE))) return true;
  const earlier = await readPart(folder).catch((error: unknown) => {
    if (!(error instanceof DataError)) throw error;
  });
  return !!earlier && isDeepStrictEqual({ part: earlier.part, job: earlier.job }, own);
}

/**
 * Converts one share of a pinned pipeline's sources into the folder `changes.output`, for `merge`
 * to join with the others. `part` is "I/N" or its two numbers, and `changes` are as for `run`. The
 * folder appears whole or not at all, and an earlier attempt at the same part is replaced.
 */
export function runPart(
  pipeline: string,
  part: Part | string,
  changes: Settings,
  options?: JobOptions,
): Promise<ConvertedPart> {
  return explained(async () => {
    const own = parsePart(part);
    if (changes.output === undefined)
      throw new UsageError('Each part needs a folder of its own. Name one with -o DIR.');
    const notices: string[] = [];
    const settings = await changePipeline(await readPipeline(pipeline), changes, notices);
    const folder = outputPath(changes.output);
    const config = { ...parseConfig(settings), output: folder };
    checkPinned(config);
    const job = new Job(options, config.threads);
    for (const notice of notices) job.notice(notice);
    await recoverFolder(folder);
    clearDeadJobs(folder);
    await clearTempNames();
    const files = await findFiles(config, job);
    const identity = {
      part: own,
      job: {
        'the number of parts': String(own.count),
        'their settings': await settingsDigest(settings),
        'the files that they read': await filesDigest(files, settings),
      },
    };
    const destination = {
      folder,
      sources: files.map((file) => file.path),
      overwrite: changes.overwrite || (await isOwnPlace(folder, identity)),
    };
    checkDestination(destination);
    const fill = async (staging: string): Promise<Shard[]> => {
      const { description, ...counted } = await fillPart(staging, {
        files,
        config,
        part: own,
        job,
      });
      const { shards = [], schema = [] } = description?.manifest ?? {};
      const manifest: PartManifest = {
        hemline: packageInfo.version,
        ...identity,
        ignoredLabels: schema.flatMap(({ name, marks }) => (marks === 'ignored' ? name : [])),
        shards,
        ...counted,
      };
      await writePart(staging, manifest, description);
      await job.pause();
      return shards;
    };
    const shards = await publishFolder(destination, fill, job.signal);
    const records = shards.reduce((sum, shard) => sum + shard.records, 0);
    return { output: path.resolve(folder), part: own, records, shards, notices: job.notices };
  }, changes.output);
}
