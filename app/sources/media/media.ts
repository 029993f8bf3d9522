// The kinds of file of which each is one example. Its row holds its path, which a step then decodes.
import type { Config } from '../../config/schema.js';
import { CLIP_NAME } from '../../media/audio-format.js';
import { IMAGE_NAME } from '../../media/image-format.js';
import type { SourceFile } from '../source.js';

/** Each is named by its column, which is also the name of the step that decodes it. */
export const MEDIA = {
  audio: { format: 'audio', name: CLIP_NAME, noun: 'clip' },
  image: { format: 'images', name: IMAGE_NAME, noun: 'image' },
} as const;

export type Medium = keyof typeof MEDIA;

export const METADATA_TABLE = /^metadata\.(csv|tsv|jsonl|json|parquet)$/i;

export function mediumOfFile({ path }: SourceFile, { format }: Config): Medium | undefined {
  return (['audio', 'image'] as const).find((medium) =>
    format === undefined ? MEDIA[medium].name.test(path) : format === MEDIA[medium].format,
  );
}

/** Such a file's own name may be any words, so it seldom tells a split. */
export function isOneExample(file: string): boolean {
  return CLIP_NAME.test(file) || IMAGE_NAME.test(file) || /\.xml$/i.test(file);
}
