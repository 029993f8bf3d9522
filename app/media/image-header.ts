// What an image file says of itself, before any pixel is decoded.
import { open, readFile } from 'node:fs/promises';
import { grouped } from '../base/wording.js';
import type { Size } from '../columns/images.js';
import { foreignFormat, imageFormat } from './image-format.js';
import { sharp } from './image-library.js';

/** It admits the 108 megapixels of some phones. */
const MOST_PIXELS = 120_000_000;
/** Nearly every JPEG and PNG file has its header within these. */
const HEADER_BYTES = 2 ** 17;

/** Its message follows the words "this image", and has the remedy. */
export class BrokenImage extends Error {}

export const DAMAGED = 'is cut short or damaged. Copy it again, or remove it.';

/** The size is that of the pixels as they are stored. */
export interface ImageHeader extends Size {
  /** EXIF's number, from 1 for upright to 8. */
  orientation: number;
  isCmyk?: boolean;
  has16Bits?: boolean;
  hasAlpha?: boolean;
  isAnimated?: boolean;
}

export function uprightSize({ width, height, orientation }: ImageHeader): Size {
  return orientation > 4 ? { width: height, height: width } : { width, height };
}

function bmpHeader(bytes: Buffer): ImageHeader {
  const [width, height] = [bytes.readInt32LE(18), Math.abs(bytes.readInt32LE(22))];
  // Without a mask for it, the fourth byte of a pixel means nothing.
  const hasAlpha =
    bytes.readUInt32LE(14) >= 56 && bytes.readUInt32LE(30) === 3 && bytes.readUInt32LE(66) !== 0;
  return { width, height, orientation: 1, hasAlpha };
}

/** Most JPEG files have no EXIF and are not CMYK. Their header is read here, faster than by libvips. */
function plainJpegHeader(bytes: Buffer): ImageHeader | undefined {
  const [frames, exif] = [[0xc0, 0xc1, 0xc2], 0xe1];
  let header: ImageHeader | undefined;
  for (
    let at = 2;
    at + 10 < bytes.length && bytes[at] === 0xff;
    at += 2 + bytes.readUInt16BE(at + 2)
  ) {
    const marker = bytes[at + 1]!;
    if (marker === exif || marker === 0xff) break;
    // The pixels start here.
    if (marker === 0xda) return header;
    if (frames.includes(marker) && bytes[at + 4] === 8 && bytes[at + 9]! <= 3)
      header = {
        height: bytes.readUInt16BE(at + 5),
        width: bytes.readUInt16BE(at + 7),
        orientation: 1,
      };
  }
  return undefined;
}

async function libraryHeader(bytes: Buffer): Promise<ImageHeader> {
  const found = await sharp()(bytes, { limitInputPixels: false, failOn: 'none' }).metadata();
  return {
    width: found.width,
    height: found.height,
    orientation: found.orientation ?? 1,
    isCmyk: found.space === 'cmyk',
    has16Bits: found.depth === 'ushort',
    hasAlpha: found.hasAlpha,
    isAnimated: (found.pages ?? 1) > 1,
  };
}

export async function readHeader(bytes: Buffer): Promise<ImageHeader> {
  if (bytes.length === 0) throw new BrokenImage('is empty. Copy it again, or remove it.');
  const format = imageFormat(bytes);
  if (!format) {
    const other = foreignFormat(bytes);
    throw new BrokenImage(
      `is ${other ? `${other}, and ` : ''}no JPEG, PNG, WebP, GIF or BMP file. Fetch it again, or convert it to PNG.`,
    );
  }
  let header = format === 'JPEG' ? plainJpegHeader(bytes) : undefined;
  // A library that does not load is no fault of the image.
  if (!header) sharp();
  try {
    header ??= format === 'BMP' ? bmpHeader(bytes) : await libraryHeader(bytes);
  } catch {
    throw new BrokenImage(DAMAGED);
  }
  const { width, height } = header;
  if (width < 1 || height < 1) throw new BrokenImage(DAMAGED);
  if (width * height > MOST_PIXELS)
    throw new BrokenImage(
      `claims ${grouped(width)} x ${grouped(height)} pixels, which is past the limit of ${grouped(MOST_PIXELS)}. Cut it into tiles, or remove it.`,
    );
  return header;
}

/** The same for a file, of which it reads only the start if it can. */
export async function readFileHeader(file: string): Promise<ImageHeader> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle
    .read(Buffer.allocUnsafe(HEADER_BYTES))
    .finally(() => handle.close());
  return readHeader(buffer.subarray(0, bytesRead)).catch(async () =>
    readHeader(await readFile(file)),
  );
}
