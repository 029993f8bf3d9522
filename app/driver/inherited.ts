// Output folders may be sources. Their ids and scaled values mean what their own vocabularies,
// tokenizers and statistics say, so folders can be joined only where those agree.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { INPUT_IDS } from '../base/conventions.js';
import { DataError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import { isSelected, prefixed } from '../columns/names.js';
import type { Config } from '../config/schema.js';
import { TRANSFORM_KINDS, type Transform } from '../config/transforms.js';
import { PIPELINE_FILE, type Manifest } from '../folder/manifest.js';
import { readManifest } from '../folder/read-manifest.js';
import type { SourceFile } from '../sources/source.js';
import type { Job } from '../system/job.js';

/** For each column, the transforms that made it, in order. A path is no part of what they mean. */
function historyOf({
  inherited = [],
  steps = [],
  transforms = [],
}: Manifest): Map<string, Transform[]> {
  const history = new Map<string, Transform[]>();
  const add = (column: string, own: readonly object[]): void => {
    const made = own.map((settings) => {
      const {
        path: file,
        sha256,
        kind,
      } = settings as { path?: string; sha256?: string; kind: string };
      const name = kind === 'model' || !sha256 ? file && path.posix.basename(file) : file;
      return JSON.parse(JSON.stringify({ ...settings, path: name })) as Transform;
    });
    history.set(column, [...(history.get(column) ?? []), ...made]);
  };
  for (const { column, steps: own } of inherited) add(column, own);
  for (const [kind, value] of steps.flatMap((step) => Object.entries(step))) {
    if (![...TRANSFORM_KINDS, 'chat', 'multi-hot'].includes(kind)) continue;
    const { column, columns, ...settings } = (
      typeof value === 'string' ? { column: value } : value
    ) as {
      column?: string;
      columns?: string[];
    } & Partial<Record<'into' | 'path' | 'sha256', string>>;
    const { into, path: file, sha256 } = settings;
    // The ids of a chat or of a pair mean what their tokenizer says, whichever columns were read.
    if (!(column ?? columns)) add(prefixed(into, INPUT_IDS), [{ kind, path: file, sha256 }]);
    else for (const name of columns ?? [column!]) add(name, [{ kind, ...settings }]);
  }
  for (const { column, steps: own } of transforms) add(column, own);
  return history;
}

/** A tokenizer is known by its checksum, wherever it lay. */
function meaningOf(steps: readonly Transform[]): Transform[] {
  return steps.map((step) =>
    'sha256' in step ? { ...step, path: '', checksums: undefined } : step,
  );
}

/** What the source folders' columns were made with. It throws where two folders differ in that. */
export async function inheritedBy(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
): Promise<Manifest['inherited']> {
  const shards = files.filter((file) => (config.format ?? file.format) === 'hemline');
  const folders = [...new Set(shards.map((file) => path.dirname(file.path)))];
  const found = new Map<string, { folder: string; steps: Transform[] }>();
  const plain = new Map<string, string>();
  for (const folder of folders) {
    const manifest = await readManifest(folder);
    const history = historyOf(manifest);
    const names = manifest.schema.map(({ name }) => name);
    for (const name of names) if (!history.has(name)) plain.set(name, folder);
    for (const [column, steps] of history) {
      if (names.includes(column) && !isSelected(column, config.columns)) continue;
      const first = found.get(column) ?? { folder, steps };
      found.set(column, first);
      if (isDeepStrictEqual(meaningOf(steps), meaningOf(first.steps))) continue;
      const kinds = new Set([...first.steps, ...steps].map(({ kind }) => kind));
      throw new DataError(
        `${first.folder} and ${folder} made ${quoted(column)} differently, by ${[...kinds].join(' and ')}, so their values do not mean the same. ` +
          `Convert the sources of ${folder} with \`hemline run ${path.join(first.folder, PIPELINE_FILE)}\`, or leave the column out with --columns.`,
      );
    }
  }
  for (const [column, { folder, steps }] of found)
    if (plain.has(column))
      job.notice({
        text: `${folder} made ${quoted(column)} by ${steps.map(({ kind }) => kind).join(' and ')}, and ${plain.get(column)} holds it as it came. Check that their values mean the same.`,
        column,
      });
  return found.size > 0 ? [...found].map(([column, { steps }]) => ({ column, steps })) : undefined;
}
