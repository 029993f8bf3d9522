// Pillow's bilinear filter: a triangle that widens with the reduction, so that it is antialiased.
// libvips's own is not used, since it shifts an enlarged image by half a pixel.
import type { Pixels, Size } from '../columns/images.js';
import { native } from '../system/native.js';

/** A weight of 1. */
export const WHOLE_WEIGHT = 2 ** 22;

/** New place p is the sum of the old ones from `firsts[p]` on, by its `taps` weights. */
export interface Filter {
  taps: number;
  firsts: Int32Array;
  weights: Int32Array;
}

export function triangleFilter(from: number, to: number): Filter {
  const scale = from / to;
  const reach = Math.max(1, scale);
  const taps = Math.min(from, Math.ceil(reach * 2));
  const [firsts, weights] = [new Int32Array(to), new Int32Array(to * taps)];
  const own = new Float64Array(taps);
  for (let place = 0; place < to; place++) {
    const centre = (place + 0.5) * scale;
    const first = (firsts[place] = Math.max(
      0,
      Math.min(from - taps, Math.floor(centre - reach + 0.5)),
    ));
    let total = 0;
    for (let tap = 0; tap < taps; tap++)
      total += own[tap] = Math.max(0, 1 - Math.abs(first + tap + 0.5 - centre) / reach);
    for (let tap = 0; tap < taps; tap++)
      weights[place * taps + tap] = (own[tap]! / total) * WHOLE_WEIGHT + 0.5;
  }
  return { taps, firsts, weights };
}

export async function resizePixels(image: Pixels, { width, height }: Size): Promise<Pixels> {
  const { channels } = image;
  const data = Buffer.allocUnsafeSlow(width * height * channels);
  const [across, down] = [triangleFilter(image.width, width), triangleFilter(image.height, height)];
  await native().resizePixels(image.data, image.width, channels, across, down, data);
  return { width, height, channels, data };
}
