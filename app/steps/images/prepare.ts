// Prepares the step `image`: reads the headers, decodes as many images at once as memory allows, and
// takes their boxes along.
import { MAX_ROW_BYTES } from '../../base/limits.js';
import { grouped, quoted } from '../../base/wording.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { imageColumn, type Pixels, type Size } from '../../columns/images.js';
import { placeOf } from '../../columns/origin.js';
import { prefersBinding } from '../../engines/choose.js';
import { uprightSize } from '../../media/image-header.js';
import { resizePixels } from '../../media/resize.js';
import { inOrder } from '../../system/in-order.js';
import { freeArray } from '../../values/free.js';
import type { StepContext } from '../context.js';
import type { Operation } from '../kind.js';
import { SLICE_BYTES } from '../runner/primitives.js';
import { chooseBoxes, noticeOtherBoxes, scaleBoxes } from './boxes.js';
import { Findings } from './findings.js';
import { imageOpeners, type OpenImage } from './image-column.js';
import type { ImageSettings } from './image.js';
import { sizeColumn } from './sizes-only.js';
import { resizeOnBinding } from './tensor-resize.js';

const FILES_AT_ONCE = 4;
const SLICE_ROWS = 512;
/** The images that are decoded at once have about this many pixels together. */
const PIXELS_AT_ONCE = 50_000_000;

/** The size that an upright image is given. A side that follows the aspect is rounded, and at least 1. */
export function resizedSize(
  from: Size,
  { width, height, longest }: Omit<ImageSettings, 'column'>,
): Size {
  const times = (side: number, to: number, of: number): number =>
    Math.max(1, Math.round((side * to) / of));
  if (width) return { width, height: height ?? times(from.height, width, from.width) };
  if (height) return { height, width: times(from.width, height, from.height) };
  const own = Math.max(from.width, from.height);
  if (!longest || own <= longest) return from;
  return { width: times(from.width, longest, own), height: times(from.height, longest, own) };
}

type Sized = OpenImage & { size: Size };

interface Done extends Pick<Sized, 'header' | 'size'> {
  pixels?: Pixels;
  hasFlaws?: boolean;
  /** Frees the pixels, once they are in a column. */
  release?: () => void;
}

function count({ header, size, hasFlaws }: Done, findings: Findings, place: () => string): void {
  const upright = uprightSize(header);
  if (size.width !== upright.width || size.height !== upright.height)
    findings.add('resized', place);
  if (header.orientation > 1) findings.add('turned', place);
  if (header.hasAlpha) findings.add('with-alpha', place);
  if (header.has16Bits) findings.add('with-16-bits', place);
  if (header.isAnimated) findings.add('animated', place);
  if (hasFlaws) findings.add('with-flaws', place);
}

export async function prepareImage(
  settings: ImageSettings,
  context: StepContext,
): Promise<Operation<ImageSettings, 'map'>> {
  const { column: name, gray } = settings;
  const { config, job } = context;
  if (settings.longest && (settings.height ?? settings.width))
    throw context.refusal(
      'longest cannot be kept to while height or width fixes a side. Give only one of them.',
    );
  const channels = gray ? 1 : 3;
  const isHeaderEnough =
    context.isShapeEnough(name) && (config.dtype.get(name) ?? 'uint8') === 'uint8';
  const openerFor = imageOpeners(context, name, isHeaderEnough);
  const boxes = chooseBoxes(settings, context);
  const resizes = (settings.longest ?? settings.height ?? settings.width) !== undefined;
  const tensors =
    resizes && !isHeaderEnough && prefersBinding(config, job) ? await context.tensors() : undefined;
  const findings = new Findings();
  const traits = new Map<string, Partial<ColumnInfo>>().set(name, {
    isImage: true,
    isPointedInto: boxes !== undefined,
    sharesPadValue: true,
    sequenceAxes: [settings.height, settings.width].map((side) => (side ? 'fixed' : 'varying')),
    channelsOfSizes: isHeaderEnough ? channels : undefined,
  });
  const boxesInfo = boxes === undefined ? undefined : context.column(boxes);
  if (boxesInfo)
    traits.set(boxesInfo.name, {
      boxesOf: name,
      sharesPadValue: true,
      sequenceAxes: boxesInfo.rank > 1 ? ['varying'] : undefined,
    });

  function withSize(image: OpenImage): Sized | string {
    const size = resizedSize(uprightSize(image.header), settings);
    if (size.width * size.height * channels <= MAX_ROW_BYTES) return { ...image, size };
    return `${quoted(name)} would be ${grouped(size.width)} x ${grouped(size.height)}, which is past the limit of ${MAX_ROW_BYTES / 2 ** 20} MiB a row. Give the step a smaller size, as in longest: 4096.`;
  }

  async function decode(image: Sized): Promise<Done | string> {
    const { header, size } = image;
    if (isHeaderEnough) return { header, size };
    const whole = await image.decode({ ...size, gray });
    if (typeof whole === 'string') return whole;
    const done = { header, size, hasFlaws: whole.hasFlaws };
    if (whole.width === size.width && whole.height === size.height)
      return { ...done, pixels: whole };
    const pixels = tensors
      ? resizeOnBinding(tensors, whole, size)
      : await resizePixels(whole, size);
    whole.release?.();
    return { ...done, pixels, release: () => freeArray(pixels.data) };
  }

  function atOnce(image: OpenImage | string | undefined): number {
    const pixels = typeof image === 'object' ? image.header.width * image.header.height : 1;
    return Math.max(1, Math.min(job.threads * 3, Math.floor(PIXELS_AT_ONCE / pixels)));
  }

  /** The rows of the slice that comes next, each as its image or its problem. */
  let ready: (Done | string | undefined)[] = [];
  return {
    traits,
    found: findings.counts,
    resizer: resizes ? (tensors ? 'tensorflow' : 'native') : undefined,
    columns(names) {
      if (boxes !== undefined) names.replace(boxes);
    },
    async *slicesOf(batch) {
      const opened = inOrder(Array(batch.rows).keys(), FILES_AT_ONCE, openerFor(batch));
      const results = inOrder(opened, atOnce, async (found) => {
        const image = typeof found === 'object' ? withSize(found) : found;
        return typeof image === 'object' ? decode(image) : image;
      });
      let bytes = 0;
      for await (const result of results) {
        ready.push(result);
        bytes += typeof result === 'object' ? (result.pixels?.data.length ?? 0) : 0;
        if (bytes < SLICE_BYTES && ready.length < SLICE_ROWS) continue;
        yield ready.length;
        bytes = 0;
      }
      if (ready.length > 0) yield ready.length;
    },
    map(batch, fail) {
      const images = ready.map((result, row) => {
        if (typeof result === 'string') fail(row, result);
        else if (result) count(result, findings, () => placeOf(batch.origin, row));
        return typeof result === 'string' ? undefined : result;
      });
      ready = [];
      const made = [
        isHeaderEnough
          ? sizeColumn(
              name,
              images.map((own) => own?.size),
            )
          : imageColumn(
              name,
              images.map((own) => own?.pixels),
              channels,
            ),
        ...(boxesInfo ? [scaleBoxes(batch, boxesInfo, images, findings, fail)] : []),
      ];
      for (const own of images) own?.release?.();
      return made;
    },
    finish() {
      findings.announce(context, name);
      if (findings.counts.resized && settings.boxes === undefined && !boxesInfo)
        noticeOtherBoxes(context);
      return { boxes: settings.boxes ?? (boxesInfo?.boxesOf ? undefined : boxes) };
    },
  };
}
