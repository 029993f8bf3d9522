import { countRows } from '../columns/dataset.js';
import { readingSettings } from '../config/draft.js';
import { parseConfig } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import { Job } from '../system/job.js';
import { explained } from '../system/os-errors.js';
import type { CallOptions, Input, Output } from './api.js';
import { filesOf } from './reading.js';

/** Reads all the rows to find how many `bad-rows: skip` would leave out, and keeps none of them. */
export function countSkippedRows(
  { draft }: Input<'skipped'>,
  { signal }: CallOptions<'skipped'>,
): Promise<Output<'skipped'>> {
  return explained(async () => {
    const { columns, threads, length } = draft;
    const settings = readingSettings({ ...draft, badRows: 'skip' });
    // With a budget, reading goes on even where most rows are bad.
    const config = { ...parseConfig({ ...settings, columns, maxRowsLost: '100%' }), length };
    const job = new Job({ signal }, threads);
    return withDataset(await filesOf(draft), config, job, { values: false }, (dataset) => {
      const { skipped, steps = [] } = dataset;
      const skipping = steps.filter(({ removed }) => removed.skipped);
      const unread = skipping.reduce((rest, { removed }) => rest - removed.skipped!, skipped);
      // A step may make many rows of one, so the total is of the rows where skipping starts.
      const reached = (unread === 0 ? skipping[0] : steps[0])?.rowsIn ?? countRows(dataset);
      return { skipped, of: unread + reached };
    });
  });
}
