import type { SkippedRow } from '../columns/dataset.js';
import { parseConfig, type Settings } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import { makeProfile, type Profile } from '../profile/profile.js';
import { findFiles } from '../sources/files/splits.js';
import { Job, type JobOptions } from '../system/job.js';
import { explained } from '../system/os-errors.js';

export interface ProfileResult extends Profile {
  skippedRows: SkippedRow[];
  notices: string[];
}

/** Reads every row, and reports the columns with their lengths and nulls. */
export function profile(settings: Settings, options?: JobOptions): Promise<ProfileResult> {
  return explained(async () => {
    const config = parseConfig(settings);
    const job = new Job(options, config.threads);
    return withDataset(
      await findFiles(config, job),
      config,
      job,
      { values: false, skipsPixels: true },
      (dataset) => ({
        ...makeProfile(dataset),
        skippedRows: dataset.skippedRows,
        notices: job.notices,
      }),
    );
  });
}
