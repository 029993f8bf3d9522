// Resizes on the TensorFlow binding. Its antialiased resize has no CUDA kernel, so the same filter is
// applied as two products of matrices.
import type { Pixels, Size } from '../../columns/images.js';
import type { Tensors } from '../../engines/tensors.js';
import { triangleFilter, WHOLE_WEIGHT, type Filter } from '../../media/resize.js';

/** A band's weights grow with the square of its lines, so bands are kept short. */
const MOST_LINES = 256;

type Grid = Omit<Pixels, 'data'> & { data: Uint8Array | Float32Array };

/** The weights of the new places from `start` to before `end`, as a matrix over `count` old places. */
function bandOf(
  { taps, firsts, weights }: Filter,
  start: number,
  end: number,
): { first: number; count: number; matrix: Float32Array } {
  const first = firsts[start]!;
  const count = firsts[end - 1]! + taps - first;
  const matrix = new Float32Array((end - start) * count);
  for (let place = start; place < end; place++)
    for (let tap = 0; tap < taps; tap++)
      matrix[(place - start) * count + firsts[place]! - first + tap] =
        weights[place * taps + tap]! / WHOLE_WEIGHT;
  return { first, count, matrix };
}

/** Resizes the first axis, and swaps it with the second. Done twice, it resizes both. */
function resizeAndTurn(tensors: Tensors, image: Grid, to: number): Grid {
  const { tf } = tensors;
  const { height, width, channels } = image;
  const [filter, line] = [triangleFilter(height, to), width * channels];
  const data = new Float32Array(to * line);
  const resizeBand = (start: number, end: number): void => {
    const { first, count, matrix } = bandOf(filter, start, end);
    const old = new Float32Array(image.data.subarray(first * line, (first + count) * line));
    const lines = tf.matMul(
      tf.tensor2d(matrix, [end - start, count]),
      tf.tensor2d(old, [count, line]),
    );
    const turned = tf.transpose(tf.reshape(lines, [-1, width, channels]), [1, 0, 2]).dataSync();
    const size = (end - start) * channels;
    for (let column = 0; column < width; column++)
      data.set(
        turned.subarray(column * size, (column + 1) * size),
        (column * to + start) * channels,
      );
  };
  for (let band = 0; band < to; band += MOST_LINES)
    tensors.inPieces(
      Math.min(MOST_LINES, to - band),
      Math.ceil(height / to) * line * 4,
      (start, end) => resizeBand(band + start, band + end),
    );
  return { height: width, width: to, channels, data };
}

export function resizeOnBinding(tensors: Tensors, image: Pixels, { width, height }: Size): Pixels {
  const resized = resizeAndTurn(tensors, resizeAndTurn(tensors, image, height), width);
  return { ...resized, data: new Uint8Array(new Uint8ClampedArray(resized.data).buffer) };
}
