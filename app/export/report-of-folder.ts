// The report of a folder that has been written. Its figures are the manifest's, whatever has become
// of the sources since.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { HemlineError } from '../base/errors.js';
import { fingerprint } from '../config/forms.js';
import { parseConfig } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import { checksumOfText } from '../folder/edits.js';
import { PIPELINE_FILE } from '../folder/manifest.js';
import { readManifest } from '../folder/read-manifest.js';
import type { Plan } from '../plan/types.js';
import { makeProfile, type Profile } from '../profile/profile.js';
import { isOutputFolder } from '../sources/files/folder-files.js';
import { findFiles } from '../sources/files/splits.js';
import type { Job } from '../system/job.js';
import { explained } from '../system/os-errors.js';
import { reportHtml } from './report.js';

const AS_WRITTEN =
  'The sources are no longer as they were, so these are the lengths in the folder, after any cut.';

/** Whether `named` is an output folder, or its pipeline as it was written. An edit asks for a new plan. */
export async function isReportOfFolder(named: string): Promise<boolean> {
  if (isOutputFolder(named)) return true;
  const folder = path.dirname(named);
  if (path.basename(named) !== PIPELINE_FILE || !isOutputFolder(folder)) return false;
  const { checksums } = await readManifest(folder);
  return checksums?.[PIPELINE_FILE] === checksumOfText(await readFile(named));
}

async function profileOfShards(folder: string, job: Job): Promise<Profile> {
  const config = parseConfig({ sources: folder });
  return withDataset(await findFiles(config, job), config, job, { values: false }, makeProfile);
}

/**
 * Only the sources have the lengths before a cut. `planToday` reads them, and their lengths are
 * shown if they still give the folder's ledger.
 */
export async function reportOfFolder(
  folder: string,
  planToday: () => Promise<{ plan: Plan; profile: Profile }>,
  job: Job,
): Promise<string> {
  const manifest = await readManifest(folder);
  const { name, ledger, notices } = manifest;
  const today = await explained(planToday).catch((error: unknown) => {
    if (!(error instanceof HemlineError)) throw error;
  });
  const isSame = today && fingerprint(today.plan.ledger) === fingerprint(ledger);
  return reportHtml(
    name,
    isSame ? today.profile : await profileOfShards(folder, job.trial()),
    { ...manifest.plan, ledger, notices },
    await readFile(path.join(folder, PIPELINE_FILE), 'utf8'),
    isSame ? undefined : AS_WRITTEN,
  );
}
