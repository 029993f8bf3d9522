// Log-mel frames on TensorFlow. The frames of many clips share each op.
import type { Tensor2D } from '@tensorflow/tfjs';
import { typeAttribute } from '../../engines/binding.js';
import type { Tensors } from '../../engines/tensors.js';
import { fourierWeights } from '../../media/mel-filters.js';
import type { LogMelSettings } from '../../system/native.js';
import type { MelMaker } from './mel-maker.js';

/** No more frames than this wait for their turn. They fill one op on a GPU. */
const MOST_WAITING_FRAMES = 2 ** 15;

/** From frames of `width` samples to the magnitudes of their `size / 2 + 1` frequencies. */
function spectrum(
  { tf, backend }: Tensors,
  length: number,
  size: number,
): { width: number; constants: Tensor2D[]; of: (frames: Tensor2D) => Tensor2D } {
  if (backend) {
    const attributes = [
      typeAttribute(backend, 'Treal', 'float32'),
      typeAttribute(backend, 'Tcomplex', 'complex64'),
    ];
    // Calls the RFFT op directly, since tf.spectral.rfft would compute the full complex transform.
    const of = (frames: Tensor2D): Tensor2D =>
      tf.abs(
        backend.executeSingleOutput('RFFT', attributes, [frames, tf.tensor1d([size], 'int32')]),
      ) as Tensor2D;
    return { width: size, constants: [], of };
  }
  // The wasm backend has no complex kernels.
  const constants = [Math.cos, Math.sin].map((wave) =>
    tf.tensor2d(fourierWeights(length, size, wave), [length, size / 2 + 1]),
  );
  const of = (frames: Tensor2D): Tensor2D =>
    tf.sqrt(tf.addN(constants.map((half) => tf.square(tf.matMul<Tensor2D>(frames, half)))));
  return { width: length, constants, of };
}

export function tensorMelMaker(settings: LogMelSettings, tensors: Tensors): MelMaker {
  const { window, stride, weights, bands, isSquared, floor } = settings;
  const { tf } = tensors;
  const { length } = window;
  const bins = weights.length / bands;
  const { width, constants, of } = spectrum(tensors, length, (bins - 1) * 2);
  const hann = tf.tensor1d([...window, ...Array<number>(width - length).fill(0)]);
  const mel = tf.tensor2d(weights, [bins, bands]);
  /** Reused for the frames of each piece. The cells of a frame past `length` stay 0, as padding. */
  let buffer = new Float32Array();
  /** `start` is the number of a stretch's first frame among those that wait. */
  const waiting: { samples: Float32Array; out: Float32Array; start: number }[] = [];
  let total = 0;

  function finish(): void {
    const result = new Float32Array(total * bands);
    tensors.inPieces(total, width * 4, (first, end) => {
      const cells = (end - first) * width;
      if (buffer.length < cells) buffer = new Float32Array(cells);
      const frames = buffer.subarray(0, cells);
      for (let frame = first, at = 0; frame < end; frame++) {
        while ((waiting[at + 1]?.start ?? total) <= frame) at++;
        const from = (frame - waiting[at]!.start) * stride;
        frames.set(waiting[at]!.samples.subarray(from, from + length), (frame - first) * width);
      }
      const magnitudes = of(tf.mul(tf.tensor2d(frames, [end - first, width]), hann));
      const energies = tf.matMul(isSquared ? tf.square(magnitudes) : magnitudes, mel);
      result.set(tf.log(tf.add(energies, floor)).dataSync(), first * bands);
    });
    for (const { out, start } of waiting.splice(0))
      out.set(result.subarray(start * bands, start * bands + out.length));
    total = 0;
  }

  return {
    add(samples, out) {
      waiting.push({ samples, out, start: total });
      if ((total += out.length / bands) >= MOST_WAITING_FRAMES) finish();
    },
    finish,
    close: () => tf.dispose([hann, mel, ...constants]),
  };
}
