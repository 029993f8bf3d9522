// The libraries that decode and encode images.
import { createRequire } from 'node:module';
import type * as JpegTurbo from '@julusian/jpeg-turbo';
import type Sharp from 'sharp';
import type { Pixels } from '../columns/images.js';

const require = createRequire(import.meta.url);
let loaded: typeof Sharp | undefined;

/** libvips is loaded only by a job that has images. */
export function sharp(): typeof Sharp {
  if (loaded) return loaded;
  loaded = require('sharp') as typeof Sharp;
  // No image is read twice, so its cache would only hold memory.
  loaded.cache(false);
  return loaded;
}

export function jpegTurbo(): typeof JpegTurbo {
  return require('@julusian/jpeg-turbo') as typeof JpegTurbo;
}

export type Pipeline = ReturnType<typeof Sharp>;

export function pipelineOf({ width, height, channels, data }: Pixels): Pipeline {
  const raw = { width, height, channels: channels as 1 | 2 | 3 | 4 };
  return sharp()(data, { raw, limitInputPixels: false });
}

export async function pixelsOf(pipeline: Pipeline): Promise<Pixels> {
  const { data, info } = await pipeline.raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, channels: info.channels, data };
}
