// The first rows of the files, on which a window can show the steps' result at once.
import type { Batch } from '../columns/batch.js';
import type { OpenDataset } from '../columns/dataset.js';
import { countUp } from '../columns/vectors.js';
import type { Config } from '../config/schema.js';
import { readTable } from '../sources/read-table.js';
import { readDataset, type ReadNeeds } from '../sources/read.js';
import type { SourceFile } from '../sources/source.js';
import type { Job } from '../system/job.js';
import { keepRows } from '../values/pick-rows.js';

const SAMPLE_BYTES = 2 ** 20;

/** Reading stops only at the end of a chunk, so the rows beyond `needs.rows` are left out here. */
export async function readSample(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  needs: ReadNeeds & { rows: number },
): Promise<OpenDataset> {
  const read = await readDataset(files, config, job, { ...needs, bytes: SAMPLE_BYTES }, readTable);
  const batches: Batch[] = [];
  const splitRows = new Map<string, number>();
  let left = needs.rows;
  for (const whole of read.batches()) {
    const batch = keepRows({ ...whole, free: undefined }, countUp(Math.min(left, whole.rows)));
    batches.push(batch);
    splitRows.set(batch.split, (splitRows.get(batch.split) ?? 0) + batch.rows);
    if ((left -= batch.rows) === 0) break;
  }
  const each = (): Batch[] => batches;
  return { ...read, splitRows, batches: each, structures: each, batchAt: (at) => batches[at]! };
}
