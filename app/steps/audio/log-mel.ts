// log(mel(|stft|) + 1e-6), as in tf.signal's own recipe. The frames of many clips share each op.
import type { Tensor2D } from '@tensorflow/tfjs';
import * as z from 'zod';
import { UsageError } from '../../base/errors.js';
import { counted, grouped, quoted } from '../../base/wording.js';
import { columnOf } from '../../columns/builder.js';
import { valuesOf } from '../../columns/values.js';
import { TRANSFORM_SETTINGS, type SettingsOf } from '../../config/transforms.js';
import { typeAttribute } from '../../engines/binding.js';
import type { Tensors } from '../../engines/tensors.js';
import { fourierWeights, hannWindow, melWeights } from '../../media/mel-filters.js';
import { Resampler, toMono } from '../../media/resample.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Operation } from '../kind.js';
import { describeConversions } from './audio.js';
import { clipColumn } from './clip-column.js';
import { declareClips, PART_SETTINGS, type Part } from './clip-part.js';

const FLOOR = 1e-6;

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

type Settings = SettingsOf<'log-mel'> & Part & { column: string };

async function prepareLogMel(
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'map'>> {
  const { column: name } = given;
  const { job } = context;
  const {
    rate = 16_000,
    window = 25,
    hop = 10,
    bands = 80,
    low = 80,
    high = rate * 0.475,
    power = 1,
  } = given;
  const [length, stride] = [Math.round((rate * window) / 1000), Math.round((rate * hop) / 1000)];
  if (length < 2 || stride < 1 || low >= high || high > rate / 2) {
    throw new UsageError(
      `log-mel: window and hop are milliseconds and must hold samples, and low < high <= ${rate / 2} Hz. Correct them.`,
    );
  }
  const clips = clipColumn(context, name, 'log-mel', given, rate);
  const size = 2 ** Math.ceil(Math.log2(length));
  const bins = size / 2 + 1;
  const tensors = await context.tensors();
  const { tf } = tensors;
  const { width, constants, of } = spectrum(tensors, length, size);
  const hann = tf.tensor1d([...hannWindow(length), ...Array<number>(width - length).fill(0)]);
  const mel = tf.tensor2d(melWeights(bins, bands, rate, low, high), [bins, bands]);
  const resampler = new Resampler();
  /** Reused for the frames of each piece. The cells of a frame past `length` stay 0, as padding. */
  let buffer = new Float32Array();
  let [resampled, mixed, short] = [0, 0, 0];

  /** `starts` has the number of each clip's first frame, and then the total. */
  function compute(
    waves: readonly (Float32Array | undefined)[],
    starts: readonly number[],
  ): Float32Array {
    const result = new Float32Array(starts.at(-1)! * bands);
    tensors.inPieces(starts.at(-1)!, width * 4, (first, end) => {
      const cells = (end - first) * width;
      if (buffer.length < cells) buffer = new Float32Array(cells);
      const frames = buffer.subarray(0, cells);
      for (let frame = first, clip = 0; frame < end; frame++) {
        while (starts[clip + 1]! <= frame) clip++;
        const from = (frame - starts[clip]!) * stride;
        frames.set(waves[clip]!.subarray(from, from + length), (frame - first) * width);
      }
      const magnitudes = of(tf.mul(tf.tensor2d(frames, [end - first, width]), hann));
      const energies = tf.matMul(power === 2 ? tf.square(magnitudes) : magnitudes, mel);
      result.set(tf.log(tf.add(energies, FLOOR)).dataSync(), first * bands);
    });
    return result;
  }

  return {
    async map(batch, fail) {
      const waves: (Float32Array | undefined)[] = [];
      const starts = [0];
      for await (const clip of clips.read(batch, fail)) {
        const wave = clip && (await resampler.resample(toMono(clip), clip.rate, rate));
        const frames =
          wave && wave.length >= length ? 1 + Math.floor((wave.length - length) / stride) : 0;
        waves.push(wave);
        starts.push(starts.at(-1)! + frames);
        if (!clip) continue;
        resampled += Number(clip.rate !== rate);
        mixed += Number(clip.channels.length > 1);
        short += Number(frames === 0);
      }
      const all = compute(waves, starts);
      const rows = waves.map((wave, row) => {
        const [first, end] = [starts[row]!, starts[row + 1]!];
        return (
          wave && {
            shape: [end - first, bands],
            values: valuesOf('float32', all.subarray(first * bands, end * bands)),
          }
        );
      });
      return [columnOf(name, rows)];
    },
    finish() {
      if (resampled + mixed > 0)
        job.notice({
          text: `${quoted(name)}: log-mel takes one channel at ${grouped(rate)} Hz${describeConversions(resampled, mixed)}.`,
          column: name,
        });
      if (short > 0)
        job.notice({
          text: `${quoted(name)}: ${counted(short, 'clip')} shorter than one window of ${window} ms gave no frames.`,
          column: name,
          rows: { kind: 'empty', column: name },
        });
      return { rate, window, hop, bands, low, high, power };
    },
    close() {
      tf.dispose([hann, mel, ...constants]);
      clips.close();
      resampler.close();
    },
  };
}

export const logMel = defineStep({
  name: 'log-mel',
  primitive: 'map',
  summary: 'Turns clips into log-mel frames, as tf.signal defines them.',
  examples: ['log-mel: audio', 'log-mel: {column: audio, bands: 40}'],
  settings: z.strictObject({
    column: columnName.describe('the column of clips'),
    ...TRANSFORM_SETTINGS['log-mel'],
    ...PART_SETTINGS,
  }),
  shorthand: 'column',
  columns: declareClips,
  decodes: 'audio',
  usesTensors: true,
  prepare: prepareLogMel,
});
