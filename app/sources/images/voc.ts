// Pascal VOC files, of which each annotates one image.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { messageOf } from '../../base/errors.js';
import type { Config } from '../../config/schema.js';
import { ENCODING_REMEDY } from '../row-fault.js';
import type { Chunk, SourceFile } from '../source.js';
import { statedSize, type AnnotatedRows, type Annotation } from './annotated-rows.js';
import type { Box } from './upright-boxes.js';

const MOST_BYTES = 2 ** 24;
const CORNERS = ['xmin', 'ymin', 'xmax', 'ymax'];

function childrenOf(parent: XmlElement | undefined, name: string): XmlElement[] {
  return (parent?.children ?? []).filter(
    (child): child is XmlElement => child instanceof XmlElement && child.name === name,
  );
}

function textAt(parent: XmlElement, ...names: string[]): string {
  return (
    names
      .reduce<XmlElement | undefined>((own, name) => childrenOf(own, name)[0], parent)
      ?.text.trim() ?? ''
  );
}

async function readAnnotation(
  { path: file, sizeBytes }: SourceFile,
  { encoding }: Config,
): Promise<Annotation> {
  const bad = (problem: string): Annotation => ({ file, names: [], objects: [], problem });
  if (sizeBytes > MOST_BYTES)
    return bad(
      `this file is past the limit of ${MOST_BYTES / 2 ** 20} MiB for one image's boxes. Move it away.`,
    );
  const bytes = await readFile(file);
  let [text, root]: [string?, XmlElement?] = [];
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    // This parser expands no entity that a file defines, and fetches nothing.
    root = parseXml(text).root!;
  } catch (error) {
    if (text === undefined)
      return bad(`this is not ${encoding ?? 'UTF-8'} text. ${ENCODING_REMEDY}`);
    return bad(`this is not sound XML: ${messageOf(error).split('\n')[0]}. Correct it.`);
  }
  if (root.name !== 'annotation') return bad('this is no Pascal VOC annotation. Move it away.');
  const objects = childrenOf(root, 'object').map((object) => ({
    box: CORNERS.map((corner) => Number(textAt(object, 'bndbox', corner) || NaN)) as Box,
    name: textAt(object, 'name'),
    flag: /^(1|true)$/i.test(textAt(object, 'difficult')),
  }));
  const odd = objects.findIndex(({ box, name }) => !name || !box.every(Number.isFinite));
  if (odd >= 0)
    return bad(`its object ${odd + 1} lacks a name, or a bndbox of four numbers. Correct it.`);
  // Files are often renamed in pairs afterwards, which leaves the old name inside.
  const names = [path.parse(file).name, textAt(root, 'filename')].filter(Boolean);
  const size = statedSize(textAt(root, 'size', 'width'), textAt(root, 'size', 'height'));
  return { file, names, size, objects };
}

export async function vocChunk(
  files: readonly SourceFile[],
  rows: AnnotatedRows,
  config: Config,
): Promise<Chunk> {
  const annotations: Annotation[] = [];
  for (const file of files) annotations.push(await readAnnotation(file, config));
  const origin = { file: files[0]!.path, files: files.map((file) => file.path) };
  return rows.chunk(
    annotations,
    'difficult',
    origin,
    files.reduce((sum, own) => sum + own.sizeBytes, 0),
  );
}
