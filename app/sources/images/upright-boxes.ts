// A photograph may be stored sideways, with an EXIF tag that turns it. Some tools draw boxes on the
// stored pixels, and others on the upright picture.
import type { Size } from '../../columns/images.js';
import { uprightSize, type ImageHeader } from '../../media/image-header.js';

export type Box = [x1: number, y1: number, x2: number, y2: number];

/**
 * Which picture the boxes were drawn on, by the size that their annotation states. Both have the same
 * size if the tag only mirrors the picture or stands it on its head, or if it is square.
 */
export function frameOf(
  header: ImageHeader,
  stated?: Size,
): 'stored' | 'upright' | 'unknown' | 'neither' {
  const [isStored, isUpright] = [header, uprightSize(header)].map(
    ({ width, height }) => !stated || (stated.width === width && stated.height === height),
  );
  if (isStored && isUpright) return header.orientation > 1 ? 'unknown' : 'upright';
  return isStored ? 'stored' : isUpright ? 'upright' : 'neither';
}

/** A box in stored pixels, on the upright picture. */
export function turnBox([x1, y1, x2, y2]: Box, { width, height, orientation }: ImageHeader): Box {
  if ([2, 3, 7, 8].includes(orientation)) [x1, x2] = [width - x2, width - x1];
  if ([3, 4, 6, 7].includes(orientation)) [y1, y2] = [height - y2, height - y1];
  return orientation > 4 ? [y1, x1, y2, x2] : [x1, y1, x2, y2];
}
