// Writes the files that describe an output folder's shards: its manifest, pipeline and loader.
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Settings } from '../config/schema.js';
import { encodeSettings } from '../config/yaml.js';
import { realTarget } from '../folder/destination.js';
import { checksumOfText } from '../folder/edits.js';
import {
  LOADER_FILE,
  MANIFEST_FILE,
  PIPELINE_FILE,
  SCHEMA_FILE,
  type Manifest,
} from '../folder/manifest.js';
import { installedPath } from '../system/installation.js';
import { loaderSource } from '../write/loader.js';
import { tfdsFiles } from '../write/tfds.js';
import { jsonPieces } from './json-pieces.js';
import type { PinnedSteps } from './pin-steps.js';
import { withVocabulariesStored } from './stored-vocabularies.js';

export interface Description {
  manifest: Manifest;
  /** The folder's pipeline. */
  settings: Settings;
}

/** A pipeline's first line, by which an editor finds the schema. */
export const SCHEMA_COMMENT = `# yaml-language-server: $schema=${SCHEMA_FILE}\n`;

/** Makes a function that gives a file's path relative to `folder`, which need not exist yet. */
export function relativeTo(folder: string): (file: string) => string {
  const target = realTarget(folder);
  // A file and its folder keep their names even if they are links, as labels are made of those.
  return (file: string): string => {
    const above = path.resolve(file, '../..');
    const real = path.join(realTarget(above), path.relative(above, file));
    return path.relative(target, real).replaceAll(path.sep, '/');
  };
}

/** `learned` says what a later run should do, which is the pipeline's business alone. */
function withoutMark<Own>(settings: Own): Own {
  if (typeof settings !== 'object' || settings === null || !('learned' in settings))
    return settings;
  const { learned: _, ...rest } = settings;
  return rest as Own;
}

/** JSON has no Maps, and no integers beyond 2^53, which become text. */
function stepInManifest(step: Record<string, unknown>): Record<string, unknown> {
  // A vocabulary has neither, and may be too large to copy.
  if (step.vocab) return { vocab: withoutMark(step.vocab) };
  const entries = Object.entries(step).map(([kind, value]) => [
    kind,
    value instanceof Map ? value : withoutMark(value),
  ]);
  const text = JSON.stringify(Object.fromEntries(entries), (_, item: unknown) => {
    if (typeof item === 'bigint') return String(item);
    return item instanceof Map ? Object.fromEntries(item as Map<string, unknown>) : item;
  });
  return JSON.parse(text) as Record<string, unknown>;
}

export function stepsInManifest({
  steps,
  transform,
}: Pick<PinnedSteps, 'steps' | 'transform'>): Pick<Manifest, 'steps' | 'transforms'> {
  return {
    ...(steps.length > 0 && { steps: steps.map(stepInManifest) }),
    ...(transform.size > 0 && {
      transforms: [...transform].map(([column, own]) => ({ column, steps: own.map(withoutMark) })),
    }),
  };
}

/** Indented JSON in which a list of numbers takes one line. */
function* manifestText(manifest: Manifest): Generator<string> {
  for (const piece of jsonPieces(manifest))
    yield piece.replace(/\[\n(?: +(?:\d+|null),?\n)+ +\]/g, (list) =>
      list.replace(/\s/g, '').replaceAll(',', ', '),
    );
}

export async function describeFolder(
  staging: string,
  { manifest, settings }: Description,
): Promise<Manifest> {
  const stored = withVocabulariesStored(settings);
  if (stored.files.size > 0) manifest.vocabularyFiles = [...stored.files.keys()];
  const editable = {
    [PIPELINE_FILE]: SCHEMA_COMMENT + encodeSettings(stored.settings),
    [LOADER_FILE]: loaderSource(manifest),
  };
  manifest.checksums = Object.fromEntries(
    Object.entries(editable).map(([file, text]) => [file, checksumOfText(text)]),
  );
  const texts = {
    [MANIFEST_FILE]: manifestText(manifest),
    ...editable,
    ...Object.fromEntries([...stored.files].map(([file, values]) => [file, jsonPieces(values)])),
    [SCHEMA_FILE]: await readFile(installedPath('dist', SCHEMA_FILE), 'utf8'),
    ...tfdsFiles(manifest),
  };
  await Promise.all(
    Object.entries(texts).map(([file, text]) =>
      writeFile(path.join(staging, file), text, { flush: true }),
    ),
  );
  return manifest;
}
