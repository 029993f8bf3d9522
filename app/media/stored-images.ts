// The image files inside the records of `store: png` and `store: jpeg`.
import type { Pixels } from '../columns/images.js';
import type { ImageCodec } from '../plan/types.js';
import { pipelineOf, pixelsOf, sharp, type Pipeline } from './image-library.js';

function withChannels(pipeline: Pipeline, channels: number): Pipeline {
  return pipeline.toColourspace(channels === 1 ? 'b-w' : 'srgb');
}

export function encodeStored(image: Pixels, codec: ImageCodec): Promise<Buffer> {
  const pipeline = withChannels(pipelineOf(image), image.channels);
  return (
    codec === 'png'
      ? pipeline.png({ adaptiveFiltering: true })
      : pipeline.jpeg({ quality: 95, chromaSubsampling: '4:4:4' })
  ).toBuffer();
}

export function decodeStored(file: Uint8Array, channels: number): Promise<Pixels> {
  return pixelsOf(withChannels(sharp()(file), channels));
}
