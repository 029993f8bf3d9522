// Digests by which the parts of one job know each other. They leave out the folders that files lie
// in, since each machine may have those in another place.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import path from 'node:path';
import { quoted } from '../../base/wording.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { fingerprint } from '../../config/forms.js';
import { parseConfig, splitShares, type Settings } from '../../config/schema.js';
import { keysWhere } from '../../config/settings/table.js';
import type { SourceFile } from '../../sources/source.js';
import { compileSteps } from '../../steps/compile.js';
import { filesOf } from '../../steps/parse.js';
import { FileBytes } from '../../system/file-bytes.js';
import type { Description } from '../describe-folder.js';
import { withPaths } from '../pipeline-paths.js';

/** So many files, taken at even steps, are also told by the bytes at their two ends. */
const SAMPLED = { files: 64, bytes: 2 ** 14 };

function digestOf(value: unknown): string {
  return createHash('sha256').update(fingerprint(value)).digest('hex').slice(0, 32);
}

/** Of every setting that has an effect on the rows or their records. */
export async function settingsDigest(settings: Settings): Promise<string> {
  const config = parseConfig(await withPaths(settings, (file) => path.basename(file)));
  const values = keysWhere(({ local }) => !local).map((key) => config[key]);
  return digestOf([values, splitShares(config), config.name]);
}

async function endsOf({ path: file, sizeBytes }: SourceFile): Promise<string> {
  const bytes = await FileBytes.open(file, sizeBytes);
  try {
    const starts = [0, Math.max(0, sizeBytes - SAMPLED.bytes)];
    const ends = await Promise.all(starts.map((start) => bytes.read(start, SAMPLED.bytes)));
    return digestOf(ends.map((end) => end.toString('base64')));
  } finally {
    bytes.close();
  }
}

/** Of the sources, and of the files that steps read. */
export async function filesDigest(
  files: readonly SourceFile[],
  settings: Settings,
): Promise<string> {
  const every = Math.ceil(files.length / SAMPLED.files);
  const sampled = files.filter(({ sizeBytes }, at) => at % every === 0 && sizeBytes > 0);
  const ofSteps = filesOf(compileSteps(parseConfig(settings))).map((file) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size;
  });
  return digestOf([
    files.map(({ path: file, split, sizeBytes }) => [path.basename(file), split, sizeBytes]),
    await Promise.all(sampled.map(endsOf)),
    ofSteps,
  ]);
}

/**
 * A digest of each thing that the parts' shards must have in common, keyed by the words that an
 * error uses for it. `unpinned` are the columns whose types this part inferred from its own rows.
 */
export async function layoutDigests(
  { manifest: { schema, storage, plan, engine }, settings }: Description,
  unpinned: readonly ColumnInfo[],
): Promise<Record<string, string>> {
  // Whether a column has labels to ignore only shows in its values, and changes no record.
  const columns = schema.map(({ marks, ...own }) => [own, marks === 'ignored' ? undefined : marks]);
  return {
    'the types and shapes of the columns': digestOf([columns, storage]),
    'which axes vary together': digestOf(plan.dimensions),
    'what their pipelines pin': await settingsDigest(settings),
    ...Object.fromEntries(
      unpinned.map(({ name, dtype, rank }) => [
        `the type that they read for ${quoted(name)}, which source-types can pin`,
        digestOf([dtype, rank]),
      ]),
    ),
    'how their images or log-mel frames were made, which --engine can pin': digestOf([
      engine.images,
      engine.logMel,
    ]),
  };
}
