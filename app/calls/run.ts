import type { Settings } from '../config/schema.js';
import type { JobOptions } from '../system/job.js';
import { convert, type Converted } from './convert.js';
import { changePipeline, readPipeline } from './pipeline.js';

/**
 * The main job, from a pipeline.yaml. Each setting in `changes` replaces the file's, but
 * `steps` are added to its own. Other
 * `sources` replace all its files, and get its dtypes, shapes and widths.
 */
export async function run(
  pipeline: string,
  changes: Settings = {},
  options?: JobOptions,
): Promise<Converted> {
  return convert(await changePipeline(await readPipeline(pipeline), changes), options);
}
