// Where the steps will take a while, they first run on the first rows alone.
import { changesRows, type Config } from '../config/schema.js';
import { mediaOf } from '../driver/open.js';
import type { SourceFile } from '../sources/source.js';
import { compileSteps } from '../steps/compile.js';

const LARGE_BYTES = 2 ** 23;
const SAMPLE_ROWS = 20_000;
/** A row that names a clip or an image costs as much as thousands of others. */
const SAMPLE_FILES = 32;

/** The most rows of a sample. It is undefined where the whole result will come soon enough. */
export async function sampleRowsOf(
  files: readonly SourceFile[],
  config: Config,
): Promise<number | undefined> {
  if (!changesRows(config)) return undefined;
  const isLarge = files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) > LARGE_BYTES;
  if ((await mediaOf(files, config)).medium) return isLarge ? SAMPLE_FILES : undefined;
  // A small table may name many large files.
  if (compileSteps(config).some(({ kind }) => kind.decodes)) return SAMPLE_FILES;
  return isLarge ? SAMPLE_ROWS : undefined;
}
