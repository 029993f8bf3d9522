import type { Settings } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import type { JobOptions } from '../system/job.js';
import { convertFrom } from './convert-from.js';
import type { Converted } from './converted.js';
import { changePipeline, readPipeline } from './pipeline.js';

/**
 * The main job, from a pipeline.yaml. Each setting in `changes` replaces the file's, but `steps`
 * are added to its own. Other `sources` replace all its files, and get its dtypes, shapes and widths.
 */
export async function run(
  pipeline: string,
  changes: Settings = {},
  options?: JobOptions,
): Promise<Converted> {
  const notices: string[] = [];
  const settings = await changePipeline(await readPipeline(pipeline), changes, notices);
  return convertFrom(withDataset, settings, options, notices);
}
