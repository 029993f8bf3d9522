import { HemlineError, MissingColumn } from '../base/errors.js';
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
  const saved = await readPipeline(pipeline);
  const said = new Set<string>();
  const onNotice = (text: string): void => {
    if (!said.has(text)) options?.onNotice?.(text);
    said.add(text);
  };
  const attempt = async (base: Settings, notices: string[]): Promise<Converted> => {
    const settings = await changePipeline(base, changes, notices);
    return convertFrom(withDataset, settings, { ...options, onNotice }, notices);
  };
  try {
    return await attempt(saved, []);
  } catch (error) {
    if (!(error instanceof HemlineError && error.cause instanceof MissingColumn)) throw error;
    const { adviceOnMissing, withoutCountsBy } = await import('./fewer-columns.js');
    const notices: string[] = [];
    const uncounted = withoutCountsBy(saved, changes, error.cause, notices);
    if (uncounted) return attempt(uncounted, notices);
    throw adviceOnMissing(saved, error, error.cause);
  }
}
