// Prepares the step `image`: reads the headers, decodes as many images at once as memory allows, and
// takes their boxes along.
import { MAX_ROW_BYTES } from '../../base/limits.js';
import { grouped, quoted } from '../../base/wording.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { imageColumn, type Pixels, type Size } from '../../columns/images.js';
import { placeOf } from '../../columns/origin.js';
import { uprightSize } from '../../media/image-header.js';
import { resizePixels } from '../../media/resize.js';
import { inOrder } from '../../system/in-order.js';
import type { StepContext } from '../context.js';
import type { Operation } from '../kind.js';
import { chooseBoxes, noticeOtherBoxes, scaleBoxes } from './boxes.js';
import { Findings } from './findings.js';
import { imageOpeners, type OpenImage } from './image-column.js';
import type { ImageSettings } from './image.js';
import { sizeColumn } from './sizes-only.js';
import { resizeOnBinding, resizesOnBinding } from './tensor-resize.js';

const FILES_AT_ONCE = 4;
/** A slice ends once its files and its new images take this much. */
const SLICE_BYTES = 2 ** 24;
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

function count({ header, size }: Sized, findings: Findings, place: () => string): void {
  const upright = uprightSize(header);
  if (size.width !== upright.width || size.height !== upright.height)
    findings.add('resized', place);
  if (header.orientation > 1) findings.add('turned', place);
  if (header.hasAlpha) findings.add('with-alpha', place);
  if (header.has16Bits) findings.add('with-16-bits', place);
  if (header.isAnimated) findings.add('animated', place);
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
    resizes && !isHeaderEnough && resizesOnBinding(config, job)
      ? await context.tensors()
      : undefined;
  const findings = new Findings();
  const traits = new Map<string, Partial<ColumnInfo>>().set(name, {
    isImage: true,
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

  async function decode(image: Sized): ReturnType<OpenImage['decode']> {
    const { size } = image;
    const whole = await image.decode({ ...size, gray });
    if (typeof whole === 'string' || (whole.width === size.width && whole.height === size.height))
      return whole;
    const resized = tensors
      ? resizeOnBinding(tensors, whole, size)
      : await resizePixels(whole, size);
    return { ...whole, ...resized };
  }

  /** The rows of the slice that comes next, each as its image or its problem. */
  let opened: (Sized | string | undefined)[] = [];
  return {
    traits,
    found: findings.counts,
    resizer: resizes ? (tensors ? 'tensorflow' : 'native') : undefined,
    columns(names) {
      if (boxes !== undefined) names.replace(boxes);
    },
    async rowsToTake(batch) {
      let bytes = 0;
      opened = [];
      for await (const found of inOrder(
        Array(batch.rows).keys(),
        FILES_AT_ONCE,
        openerFor(batch),
      )) {
        const image = typeof found === 'object' ? withSize(found) : found;
        opened.push(image);
        if (typeof image === 'object' && !isHeaderEnough)
          bytes += image.sizeBytes + image.size.width * image.size.height * channels;
        if (bytes >= SLICE_BYTES && opened.length >= Math.min(job.threads, 2)) break;
      }
      return opened.length;
    },
    async map(batch, fail) {
      const atOnce = (image: Sized | string | undefined): number => {
        const { width = 1, height = 1 } = typeof image === 'object' ? image.header : {};
        return Math.max(
          1,
          Math.min(job.threads + 1, Math.floor(PIXELS_AT_ONCE / (width * height))),
        );
      };
      const results = inOrder(opened, atOnce, async (image) =>
        typeof image === 'object' && !isHeaderEnough ? decode(image) : image,
      );
      const [sound, made]: [(Sized | undefined)[], (Pixels | undefined)[]] = [[], []];
      for await (const result of results) {
        const row = made.length;
        const place = (): string => placeOf(batch.origin, row);
        const isSound = typeof result === 'object';
        if (typeof result === 'string') fail(row, result);
        sound.push(isSound ? (opened[row] as Sized) : undefined);
        made.push(isSound && 'data' in result ? result : undefined);
        if (isSound) count(sound[row]!, findings, place);
        if (isSound && 'hasFlaws' in result) findings.add('with-flaws', place);
      }
      const sizes = sound.map((own) => own?.size);
      return [
        isHeaderEnough ? sizeColumn(name, sizes) : imageColumn(name, made, channels),
        ...(boxesInfo ? [scaleBoxes(batch, boxesInfo, sound, findings, fail)] : []),
      ];
    },
    finish() {
      findings.announce(context, name);
      if (findings.counts.resized && settings.boxes === undefined && !boxesInfo)
        noticeOtherBoxes(context);
      return { boxes: settings.boxes ?? (boxesInfo?.boxesOf ? undefined : boxes) };
    },
  };
}
