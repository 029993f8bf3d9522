// Reads a folder's sources as its pipeline says, for the proof.
import path from 'node:path';
import { DataError } from '../base/errors.js';
import { parseConfig } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import { PIPELINE_FILE, type Manifest } from '../folder/manifest.js';
import { withDrawnShares } from '../plan/split-draw.js';
import { compareWithSource } from '../proof/compare.js';
import { findFiles } from '../sources/files/splits.js';
import type { SourceFile } from '../sources/source.js';
import type { Examples } from '../steps/applied.js';
import { Job, type JobOptions } from '../system/job.js';
import { changePipeline, readPipeline } from './pipeline.js';

/** What may explain a difference, other than a fault in the folder. */
function likelyCause(
  { sources, engine }: Manifest,
  files: readonly SourceFile[],
  { applied }: Examples,
): string {
  if (sources.map(({ bytes }) => bytes).join() !== files.map(({ sizeBytes }) => sizeBytes).join())
    return 'The sources are not of the sizes that they had, so they have changed.';
  const [then, now] = [engine.tensors, applied?.tensors].map(
    (ran) => ran && `${ran.backend} on ${ran.device}`,
  );
  if (then !== now)
    return `The transforms ran with ${then} then and with ${now} now, which round differently.`;
  return "If the sources are unchanged, run the folder's pipeline.yaml again.";
}

/** `sources` take the place of the pipeline's, if there are any. */
export async function checkSources(
  folder: string,
  manifest: Manifest,
  sources: readonly string[],
  options: JobOptions,
): Promise<number> {
  const saved = await readPipeline(path.join(folder, PIPELINE_FILE));
  // The two engines round resized images and log-mel frames differently, so the one that ran then runs now.
  const engine = manifest.engine.images;
  const config = parseConfig({
    ...(await changePipeline(saved, { sources })),
    ...(engine && { engine }),
  });
  config.melEngine = manifest.engine.logMel ?? 'tensorflow';
  // The notices of reading were given when the folder was written.
  const job = new Job({ ...options, onNotice: undefined });
  const files = await findFiles(config, job);
  return withDataset(files, config, job, { values: true }, (dataset) =>
    compareWithSource(folder, manifest, withDrawnShares(dataset, config), job).catch(
      (error: unknown) => {
        if (!(error instanceof DataError)) throw error;
        throw new DataError(`${error.message} ${likelyCause(manifest, files, dataset)}`);
      },
    ),
  );
}
