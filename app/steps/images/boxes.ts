// Scales the boxes of each image with it, and counts those that no model can learn from.
import { counted, quoted } from '../../base/wording.js';
import { columnIn, descend, itemsOfRow, type Batch, type Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { isText } from '../../columns/dtype.js';
import type { Size } from '../../columns/images.js';
import { placeOf } from '../../columns/origin.js';
import { valuesOf } from '../../columns/values.js';
import { uprightSize, type ImageHeader } from '../../media/image-header.js';
import { numbersOf } from '../../values/cast.js';
import type { StepContext } from '../context.js';
import type { Fail } from '../kind.js';
import type { Findings } from './findings.js';

export const BOXES = 'boxes';
/** Tools round a box's edges, so one may pass its image by this many pixels. */
const SLACK = 0.5;

function mayBeBoxes({ dtype, rank, range }: ColumnInfo): boolean {
  // Shares of the width and height stay right at any size.
  const areShares = range !== undefined && range[1] <= 1;
  return !isText(dtype) && (rank === 1 || rank === 2) && !areShares;
}

/** The column of boxes that follow the images in `column`, if there is one. */
export function chooseBoxes(
  { column, boxes }: { column: string; boxes?: string | false },
  context: StepContext,
): string | undefined {
  if (boxes === false) return undefined;
  const info = context.columns.find(({ name }) => name === (boxes ?? BOXES));
  if (boxes === undefined)
    return info && (info.boxesOf ? info.boxesOf === column : mayBeBoxes(info)) ? BOXES : undefined;
  if (isText(info!.dtype) || info!.rank < 1 || info!.rank > 2)
    throw context.unfit(info!, 'boxes of four numbers');
  return boxes;
}

/** Says so if the images have new sizes, while a column that looks like boxes is as it was. */
export function noticeOtherBoxes({ columns, job, label, changed }: StepContext): void {
  const other = columns.find(
    (info) => /(^|\/)b?box(es)?$/i.test(info.name) && !info.boxesOf && mayBeBoxes(info),
  );
  if (!other) return;
  const { fix, flag } = changed('Scale them with their images', { boxes: other.name });
  job.notice({
    text: `${label} resized the images, and left ${quoted(other.name)} as it is. If it holds boxes in pixels, use ${flag}.`,
    column: other.name,
    fixes: [fix],
  });
}

/** `images` has each row's header, and the size that its image is given. */
export function scaleBoxes(
  batch: Batch,
  { name, boxesOf }: ColumnInfo,
  images: readonly ({ header: ImageHeader; size: Size } | undefined)[],
  findings: Findings,
  fail: Fail,
): Column {
  const column = columnIn(batch, name);
  const { levels, valid } = column;
  const rank = levels.length;
  const numbers = numbersOf(column.values, 'float32').slice();
  for (const [row, image] of images.entries()) {
    const [start, end] = [descend(levels, row, 0, rank), descend(levels, row + 1, 0, rank)];
    if (!image || start === end) continue;
    const own = numbers.subarray(start, end);
    const count = itemsOfRow(levels, row, rank - 1);
    if (
      own.length !== count * 4 ||
      valid?.subarray(start, end).includes(0) ||
      !own.every(Number.isFinite)
    ) {
      fail(
        row,
        `${quoted(name)} holds ${counted(count, 'list')}, but not four numbers in each. Correct the row.`,
      );
      continue;
    }
    const place = (): string => placeOf(batch.origin, row);
    const { width, height } = uprightSize(image.header);
    if (image.header.orientation > 1 && !boxesOf)
      findings.add('with-boxes-taken-as-upright', place);
    for (let at = 0; at < own.length; at += 4) {
      const [x1, y1, x2, y2] = own.subarray(at, at + 4) as unknown as [
        number,
        number,
        number,
        number,
      ];
      // Under another name the last two may be a width and a height, which scale in the same way.
      if (name === BOXES && (x2 <= x1 || y2 <= y1)) findings.add('boxes-of-no-area', place);
      else if (Math.min(x1, y1) < -SLACK || x2 > width + SLACK || y2 > height + SLACK)
        findings.add('boxes-outside', place);
      const [across, down] = [image.size.width / width, image.size.height / height];
      own.set([x1 * across, y1 * down, x2 * across, y2 * down], at);
    }
  }
  return { ...column, dtype: 'float32', values: valuesOf('float32', numbers) };
}
