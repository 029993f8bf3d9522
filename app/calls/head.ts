import { UsageError } from '../base/errors.js';
import { isSelected } from '../columns/names.js';
import { parseConfig, type Settings } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import { readManifest } from '../folder/read-manifest.js';
import { folderRows } from '../folder/rows.js';
import { recoverFolder } from '../folder/staging.js';
import { isOutputFolder } from '../sources/files/folder-files.js';
import { findFiles } from '../sources/files/splits.js';
import { Job, type JobOptions } from '../system/job.js';
import { explained } from '../system/os-errors.js';
import { cellReader, type Cell } from '../values/cell.js';

export interface HeadSettings extends Settings {
  /** How many rows; 10 by default. */
  rows?: number;
  /** Of an output folder: show the padding too. */
  padded?: boolean;
  /** Show token ids as text, with what is trained on between ⟦ and ⟧. */
  decode?: boolean;
}

/** From a column's name to its value, in the order of the columns. */
export type Row = Map<string, Cell>;

/** The first rows of sources, or of one output folder. It reads no further than it must. */
export function head(
  { rows: limit = 10, padded = false, decode = false, ...settings }: HeadSettings,
  options?: JobOptions,
): Promise<Row[]> {
  return explained(async () => {
    if (!Number.isInteger(limit) || limit < 0)
      throw new UsageError('-n: expected a whole number of rows.');
    const config = parseConfig(settings);
    const job = new Job(options, config.threads);
    const rows: Row[] = [];
    const decoding = decode ? await import('./decode-rows.js') : undefined;
    const [folder] = config.sources.length === 1 ? config.sources : [];
    if (folder !== undefined) await recoverFolder(folder);
    if (folder !== undefined && isOutputFolder(folder) && config.steps.length === 0) {
      const manifest = await readManifest(folder);
      for await (const row of folderRows(folder, manifest, padded)) {
        if (rows.length === limit) break;
        rows.push(new Map([...row].filter(([name]) => isSelected(name, config.columns))));
      }
      await decoding?.decodeRows(rows, decoding.stepsOfFolder(folder, manifest), job);
      return rows;
    }
    return withDataset(
      await findFiles(config, job),
      config,
      job,
      { values: true, rows: limit },
      async (dataset) => {
        for (const batch of dataset.batches()) {
          const readers = batch.columns.map((column) => [column.name, cellReader(column)] as const);
          for (let row = 0; row < batch.rows && rows.length < limit; row++) {
            rows.push(new Map(readers.map(([name, cellAt]) => [name, cellAt(row)])));
          }
        }
        await decoding?.decodeRows(rows, dataset.applied?.steps ?? [], job);
        return rows;
      },
    );
  });
}
