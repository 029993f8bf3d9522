import { auditPadding, paddedShare, type ColumnAudit } from '../audit/audit.js';
import { countRows } from '../columns/dataset.js';
import { parseConfig, type Settings } from '../config/schema.js';
import { leftOutMasksAndLengths, withDataset } from '../driver/open.js';
import { findFiles } from '../sources/files/splits.js';
import { Job, type JobOptions } from '../system/job.js';
import { explained } from '../system/os-errors.js';

export interface Audit {
  rows: number;
  columns: ColumnAudit[];
  /** The share of padding among the cells of the columns that are padded, from 0 to 1. */
  waste: number;
  notices: string[];
}

/** Looks for padding that the sources already have. The setting `unpad` strips what this finds. */
export function audit(settings: Settings, options?: JobOptions): Promise<Audit> {
  return explained(async () => {
    const config = parseConfig(settings);
    const job = new Job(options, config.threads);
    const files = await findFiles(config, job);
    const auxiliary = await leftOutMasksAndLengths(files, config, job);
    const reading = { ...config, columns: config.columns?.concat(auxiliary) };
    return withDataset(files, reading, job, { values: true }, (dataset) => {
      const columns = auditPadding(dataset, job).filter(({ name }) => !auxiliary.includes(name));
      const rows = countRows(dataset);
      return { rows, columns, waste: paddedShare(columns), notices: job.notices };
    });
  });
}
