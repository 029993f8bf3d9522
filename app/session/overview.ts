import type { Notice } from '../advice.js';
import type { Overview } from '../api.js';
import { explained } from '../calls/explained.js';
import type { Dataset } from '../columns/dataset.js';
import { parseConfig } from '../config/schema.js';
import { HemlineError } from '../errors.js';
import { Job } from '../job.js';
import { makeProfile } from '../profile/profile.js';
import { withDataset } from '../sources/open.js';
import type { SourceFile } from '../sources/source.js';
import { findFiles } from '../sources/splits.js';
import { rowPage } from './row-page.js';

export function overviewOf(
  dataset: Dataset,
  files: readonly SourceFile[],
  notices: Notice[],
): Overview {
  const [first] = dataset.outlines();
  return {
    profile: makeProfile(dataset),
    leftOut: dataset.leftOut,
    files: { count: files.length, sizeBytes: files.reduce((sum, file) => sum + file.sizeBytes, 0) },
    tensors: dataset.applied?.tensors,
    // The weighted rows of a histogram have no values.
    firstRows: first?.weights ? undefined : rowPage(dataset, 0),
    notices,
  };
}

/** The first chunk of some sources. A fault in them is left for the real reading to report. */
export async function peek(sources: string[]): Promise<Overview | undefined> {
  try {
    return await explained(async () => {
      const [config, job] = [parseConfig({ sources, badRows: 'skip', threads: 1 }), new Job({}, 1)];
      const files = await findFiles(config, job);
      return withDataset(files, config, job, { values: true, rows: 1 }, (dataset) =>
        overviewOf(dataset, files, []),
      );
    });
  } catch (error) {
    if (error instanceof HemlineError) return undefined;
    throw error;
  }
}
