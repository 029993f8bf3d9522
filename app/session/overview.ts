import { auditPadding, paddedShare } from '../audit/audit.js';
import { isMaskName } from '../audit/evidence.js';
import { describePadding } from '../audit/notice.js';
import { HemlineError } from '../base/errors.js';
import { percent } from '../base/wording.js';
import type { Dataset } from '../columns/dataset.js';
import { STRIP_PADDING, type Notice } from '../config/advice.js';
import { parseConfig } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import { makeProfile, type Profile } from '../profile/profile.js';
import { findFiles } from '../sources/files/splits.js';
import type { SourceFile } from '../sources/source.js';
import type { Examples } from '../steps/applied.js';
import { tokenColumnsOf } from '../steps/tokens/decode.js';
import { Job } from '../system/job.js';
import { explained } from '../system/os-errors.js';
import type { Overview } from './api.js';
import { rowPage } from './row-page.js';
import { stepResults } from './step-results.js';

/** Where the first rows cannot show all the columns, they show those in `wanted`. */
export function overviewOf(
  dataset: Dataset & Pick<Examples, 'applied'>,
  files: readonly SourceFile[],
  notices: Notice[],
  wanted?: readonly string[],
): Overview {
  const [first] = dataset.structures();
  return {
    profile: makeProfile(dataset),
    sourceRanks: new Map(
      (dataset.applied?.sourceColumns ?? dataset.columns).map(({ name, rank }) => [name, rank]),
    ),
    leftOut: dataset.leftOut,
    files: { count: files.length, sizeBytes: files.reduce((sum, file) => sum + file.sizeBytes, 0) },
    label: dataset.labels?.column,
    tensors:
      dataset.applied?.tensors ??
      (dataset.applied?.melEngine && { backend: 'native', device: 'cpu' }),
    steps: dataset.applied && stepResults(dataset.applied.steps),
    hasTokens: tokenColumnsOf(dataset.applied?.steps ?? []).length > 0,
    // The weighted rows of a histogram have no values.
    firstRows: first?.weights ? undefined : rowPage(dataset, 0, undefined, wanted),
    notices,
  };
}

/**
 * Warns if the data is already padded. The audit has to read values, so it is skipped unless some
 * column has a fixed first axis or is named like a mask.
 */
export function noticePadding(dataset: Dataset, { columns }: Profile, job: Job): Notice[] {
  if (!columns.some(({ name, shape }) => typeof shape[0] === 'number' || isMaskName(name)))
    return [];
  const padded = auditPadding(dataset, job).filter(({ padding }) => padding);
  if (padded.length === 0) return [];
  return [
    {
      text: `This data is already padded: ${describePadding(padded)}. ${percent(paddedShare(padded))} of those cells are padding.`,
      fixes: [STRIP_PADDING],
    },
  ];
}

/**
 * An overview of the first chunk of `sources`, or undefined on a data error, which the full read
 * will report.
 */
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
