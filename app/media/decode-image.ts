// An image as upright 8-bit pixels. docs/images.md has the rules for each kind of colour.
import type { Pixels, Size } from '../columns/images.js';
import { BufferPool } from '../system/buffer-pool.js';
import { imageFormat } from './image-format.js';
import { BrokenImage, DAMAGED, uprightSize, type ImageHeader } from './image-header.js';
import { jpegTurbo, pipelineOf, pixelsOf, sharp, type Pipeline } from './image-library.js';

/** A photograph with more pixels is shrunk while it is decoded, to this many times the wanted size. */
const LARGE = { pixels: 2 ** 22, times: 4 };

/** The size is the one that the image will be given afterwards. */
export interface Wanted extends Size {
  gray?: boolean;
}

export interface Decoded extends Pixels {
  /** The decoder complained of the file, and still gave all its pixels. */
  hasFlaws?: boolean;
  /** Lets a later image use the memory of `data`. It need not be called. */
  release?: () => void;
}

/** Buffers are reused, since a new one for each photograph makes garbage collection frequent. */
export function decodingBuffers(): BufferPool {
  return new BufferPool(LARGE.pixels * 3);
}

/** No colour profile is applied. */
function cmykToRgb(image: Pixels): Pixels {
  const cmyk = image.data;
  const data = new Uint8Array((cmyk.length / 4) * 3);
  for (let from = 0, to = 0; from < cmyk.length; from += 4)
    for (let channel = 0; channel < 3; channel++)
      data[to++] = ((255 - cmyk[from + channel]!) * (255 - cmyk[from + 3]!)) / 255 + 0.5;
  return { ...image, channels: 3, data };
}

/** The luma of ITU-R 601, as Pillow and TensorFlow compute it. */
function toGray(image: Pixels): Pixels {
  const colours = image.data;
  const data = new Uint8Array(colours.length / 3);
  for (let from = 0, to = 0; to < data.length; from += 3)
    data[to++] =
      (19_595 * colours[from]! +
        38_470 * colours[from + 1]! +
        7471 * colours[from + 2]! +
        2 ** 15) >>
      16;
  return { ...image, channels: 1, data };
}

async function runPipeline(
  pipeline: Pipeline,
  header: ImageHeader,
  wanted: Wanted,
): Promise<Pixels> {
  const { width, height } = uprightSize(header);
  if (header.hasAlpha) pipeline.flatten({ background: '#fff' });
  if (header.isCmyk) pipeline.pipelineColourspace('cmyk');
  const [across, down] = [wanted.width * LARGE.times, wanted.height * LARGE.times];
  if (width * height > LARGE.pixels && across < width && down < height)
    // sharp's fastShrinkOnLoad leaves moiré patterns in fine detail.
    pipeline.resize(across, down, { fit: 'fill', kernel: 'linear', fastShrinkOnLoad: false });
  const found = await pixelsOf(pipeline.toColourspace(header.isCmyk ? 'cmyk' : 'srgb'));
  const colours = header.isCmyk ? cmykToRgb(found) : found;
  return wanted.gray ? toGray(colours) : colours;
}

/** Pixels of 1 to 4 channels, of which the last of 2 or 4 is alpha. */
export function convertPixels(image: Pixels, wanted: Wanted): Promise<Pixels> {
  const header = { ...image, orientation: 1, hasAlpha: image.channels % 2 === 0 };
  return runPipeline(pipelineOf(image), header, wanted);
}

/** libvips does not read BMP. */
async function decodeBmp(bytes: Buffer, header: ImageHeader, wanted: Wanted): Promise<Pixels> {
  const { decode } = await import('bmp-ts');
  const { data } = decode(bytes, { toRGBA: true, maxResolutionInMP: Infinity });
  if (!header.hasAlpha) for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return convertPixels({ ...header, channels: 4, data }, wanted);
}

/**
 * Most photographs are upright JPEG files that will be shrunk. libjpeg-turbo decodes those in a third
 * of the time that libvips takes, and the small errors of its fast DCT matter little there.
 */
function suitsJpegTurbo(
  { width, height, orientation, isCmyk }: ImageHeader,
  wanted: Wanted,
): boolean {
  const isShrunk = wanted.width < width && wanted.height < height;
  return isShrunk && orientation === 1 && !isCmyk && width * height <= LARGE.pixels;
}

/** Undefined for a file with any flaw, which libvips then judges. */
async function decodeSoundJpeg(
  bytes: Buffer,
  { width, height }: Size,
  pool: BufferPool,
): Promise<Decoded | undefined> {
  const { decompress, FORMAT_RGB: format } = jpegTurbo();
  const buffer = pool.take();
  try {
    const { data } = await decompress(bytes, buffer, { format });
    if (data.length !== width * height * 3) return undefined;
    return { width, height, channels: 3, data, release: () => pool.give(buffer) };
  } catch {
    return undefined;
  }
}

export async function decodeImage(
  bytes: Buffer,
  header: ImageHeader,
  wanted: Wanted,
  pool: BufferPool,
): Promise<Decoded> {
  const isPlain = imageFormat(bytes) === 'JPEG' && suitsJpegTurbo(header, wanted);
  const plain = isPlain ? await decodeSoundJpeg(bytes, header, pool) : undefined;
  if (plain) return wanted.gray ? toGray(plain) : plain;
  const library = sharp();
  const decode = (failOn: 'warning' | 'error'): Promise<Pixels> => {
    const options = { failOn, autoOrient: true, ignoreIcc: true, limitInputPixels: false };
    return runPipeline(library(bytes, options), header, wanted);
  };
  try {
    if (imageFormat(bytes) === 'BMP') return await decodeBmp(bytes, header, wanted);
    return await decode('warning').catch(async () => ({
      ...(await decode('error')),
      hasFlaws: true,
    }));
  } catch {
    // The library's own words are left out, since its threads mix theirs up.
    throw new BrokenImage(DAMAGED);
  }
}
