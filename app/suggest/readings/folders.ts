// Folders whose layout asks for other sources, or for a format that is never told from the content.
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { parseConfig, type Settings } from '../../config/schema.js';
import { splitOfWord } from '../../sources/files/split-names.js';
import { findFiles } from '../../sources/files/splits.js';
import { suggestTextFormat } from '../../sources/files/text-folders.js';
import type { SourceFile } from '../../sources/source.js';
import { FileBytes } from '../../system/file-bytes.js';
import type { Job } from '../../system/job.js';
import { entriesOf, SMALL_TABLE } from '../outcomes.js';
import { wordsIn } from '../sampled-column.js';

const LEAST_DOCUMENTS = 3;
const MOST_DOCUMENT_BYTES = 2 ** 22;

function kaldi(source: string): Settings | undefined {
  const folder = /^(wav\.scp|segments|text)$/.test(path.basename(source))
    ? path.dirname(source)
    : source;
  const [recordings, texts, segments] = ['wav.scp', 'text', 'segments'].map((name) =>
    path.join(folder, name),
  ) as [string, string, string];
  if (!existsSync(recordings) || !existsSync(texts)) return undefined;
  return existsSync(segments)
    ? { sources: [segments], names: ['id', 'recording', 'start', 'end'] }
    : { sources: [recordings], names: ['id', 'audio...'] };
}

/** Common Voice has train.tsv and test.tsv beside tables such as validated.tsv, which repeat their rows. */
function namedSplits(folder: string): Settings | undefined {
  const sources = entriesOf(folder).filter(
    (file) => SMALL_TABLE.test(file) && splitOfWord(path.parse(file).name),
  );
  return sources.length > 1 ? { sources } : undefined;
}

/** A table that lies beside folders of many tables describes those, and is not one of them. */
function withoutTopTables(folder: string, files: readonly SourceFile[]): Settings | undefined {
  const below = files.map((file) => path.relative(folder, file.path).split(path.sep));
  const top = below.filter(({ length }) => length === 1);
  if (top.length === 0 || top.length > 2 || below.length < top.length + 4) return undefined;
  const folders = new Set(below.filter(({ length }) => length > 1).map(([name]) => name!));
  return { sources: [...folders].map((name) => path.join(folder, name)) };
}

async function areDocuments(files: readonly SourceFile[]): Promise<boolean> {
  const isShortText = ({ path: file, sizeBytes, lone }: SourceFile): boolean =>
    /\.(txt|text|md)$/i.test(file) && sizeBytes < MOST_DOCUMENT_BYTES && !lone;
  if (files.length < LEAST_DOCUMENTS || !files.every(isShortText)) return false;
  const bytes = await FileBytes.open(files[0]!.path, files[0]!.sizeBytes);
  bytes.close();
  const start = bytes.head.toString('utf8', 0, 2000);
  const lines = start.split('\n').filter((line) => line.trim() !== '');
  return wordsIn(start).length >= lines.length * 3 && !lines.every((line) => line.includes('\t'));
}

/** The settings under which the files are found as they are meant. */
export async function settleFiles(settings: Settings, job: Job): Promise<Settings> {
  const config = parseConfig(settings);
  if (config.format ?? config.names) return settings;
  const [only] = config.sources.length === 1 ? config.sources : [];
  const folder =
    only !== undefined && statSync(only, { throwIfNoEntry: false })?.isDirectory()
      ? only
      : undefined;
  const layout = only === undefined ? undefined : kaldi(only);
  if (layout) return { ...settings, ...layout };
  let files: SourceFile[];
  try {
    files = await findFiles(config, job.trial());
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    const change =
      error.fixes.find((fix) => fix.change.format)?.change ?? (folder && namedSplits(folder));
    if (!change) throw error;
    return { ...settings, ...change };
  }
  const format = suggestTextFormat(files.map((file) => file.path))?.fixes?.[0]!.change.format;
  if (format === 'parallel') return { ...settings, format };
  if (await areDocuments(files)) return { ...settings, format: 'documents' };
  const areTables = folder !== undefined && files.every((file) => SMALL_TABLE.test(file.path));
  return { ...settings, ...(areTables && withoutTopTables(folder, files)) };
}
