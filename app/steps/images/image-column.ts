// The images of a column, whether it holds their paths, their files' bytes or their pixels.
import { readFileSync } from 'node:fs';
import { codeOf } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import { columnIn, type Batch } from '../../columns/batch.js';
import type { Tensor } from '../../columns/builder.js';
import { isInteger, isText } from '../../columns/dtype.js';
import { holdsImages, pixelsAt, type Pixels } from '../../columns/images.js';
import { isNullRow, tensorAt } from '../../columns/rows.js';
import {
  convertPixels,
  decodeImage,
  decodingBuffers,
  type Decoded,
  type Wanted,
} from '../../media/decode-image.js';
import {
  BrokenImage,
  readFileHeader,
  readHeader,
  type ImageHeader,
} from '../../media/image-header.js';
import type { BufferPool } from '../../system/buffer-pool.js';
import { native } from '../../system/native.js';
import { freeArray } from '../../values/free.js';
import type { StepContext } from '../context.js';
import { describeUnreadable, fileColumns, fileReader, type FileCell } from '../file-cells.js';

export interface OpenImage {
  header: ImageHeader;
  /** It gives a row's problem in place of throwing. */
  decode(wanted: Wanted): Promise<Decoded | string>;
}

/** Gives a row's image, undefined for a null, or a sentence that says what is wrong with it. */
export type ImageOpener = (row: number) => Promise<OpenImage | string | undefined>;

function problemOf(label: string, error: unknown): string {
  const code = codeOf(error);
  if (error instanceof BrokenImage) return `${label} ${error.message}`;
  if (code && /^(E[A-Z]+|ERR_FS_\w+|ERR_INVALID_ARG_VALUE)$/.test(code))
    return `${label} ${describeUnreadable(code)}`;
  throw error;
}

async function openFile(
  { label, file, bytes: given }: FileCell,
  isHeaderEnough: boolean,
  pool: BufferPool,
): ReturnType<ImageOpener> {
  if (!given && file === undefined) return undefined;
  try {
    // The threads that would read the file are busy decoding.
    const bytes = given ?? (isHeaderEnough ? undefined : readFileSync(file!));
    const header = await (bytes ? readHeader(bytes) : readFileHeader(file!));
    return {
      header,
      decode: (wanted) =>
        decodeImage(bytes!, header, wanted, pool)
          .catch((error: unknown) => problemOf(label, error))
          .finally(() => freeArray(bytes!)),
    };
  } catch (error) {
    return problemOf(label, error);
  }
}

function pixelsOfTensor({ shape, values }: Tensor): Pixels | string {
  const [height = 0, width = 0, channels = 1] = shape;
  if (values.length === 0 || channels > 4)
    return `is ${shape.join(' x ')}, which is no height by width by 1 to 4 channels`;
  const { data, misfits } = native().castValues(values, 'uint8');
  return misfits.length > 0 ? 'holds values outside 0 to 255' : { height, width, channels, data };
}

function openPixels(
  name: string,
  image: Pixels | string | undefined,
): Awaited<ReturnType<ImageOpener>> {
  if (typeof image === 'string') return `${quoted(name)} ${image}. Correct the row.`;
  return (
    image && {
      header: { ...image, orientation: 1, hasAlpha: image.channels % 2 === 0 },
      decode: (wanted) => convertPixels(image, wanted),
    }
  );
}

/** `name` is a column, or a Hugging Face image struct. With `isHeaderEnough`, nothing may be decoded. */
export function imageOpeners(
  context: StepContext,
  name: string,
  isHeaderEnough: boolean,
): (batch: Batch) => ImageOpener {
  const holders = fileColumns(context, name);
  const [first, pool] = [holders[0]!, decodingBuffers()];
  if (isText(first.dtype) && first.rank === 0)
    return (batch) => {
      const fileAt = fileReader(batch, holders, name, 'image');
      return (row) => openFile(fileAt(row), isHeaderEnough, pool);
    };
  if (!isInteger(first.dtype) || first.rank < 2 || first.rank > 3)
    throw context.unfit(first, "paths, image files' bytes, or pixels from 0 to 255");
  return (batch) => async (row) => {
    const column = columnIn(batch, name);
    if (isNullRow(column, row)) return undefined;
    if (holdsImages(first) && column.values.dtype === 'uint8')
      return openPixels(name, pixelsAt(column, row));
    const tensor = tensorAt(column, row);
    return openPixels(name, typeof tensor === 'string' ? tensor : pixelsOfTensor(tensor));
  };
}
