// Small jobs for `doctor --full`. Each comes with its right result, worked out on the CPU in float64
// and without TensorFlow, so that the check means something on a machine with no GPU too.
import type { StepItem } from '../config/step-item.js';
import { hannWindow, melWeights } from '../media/mel-filters.js';
import { mix } from '../profile/mix.js';

export interface Sample {
  /** The values of the column "x", in each row. */
  rows: unknown[][];
  /** Without a step, the rows are padded by the `tensorflow` engine. */
  steps: StepItem[];
  /** By their names in the job's folder. */
  files?: Record<string, string | Uint8Array>;
  /** All the values of the result, in order. */
  expected: number[];
  /** The largest absolute difference that is allowed. */
  tolerance: number;
}

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function sum(count: number, term: (index: number) => number): number {
  let total = 0;
  for (let index = 0; index < count; index++) total += term(index);
  return total;
}

/** Seeded float32 values between `-scale` and `scale`. */
function noise(count: number, seed: number, scale = 1): number[] {
  return times(count, (at) => Math.fround((mix(seed, at) / 2 ** 31 - 1) * scale));
}

function gather(): Sample {
  const width = 32;
  const rows = times(width, (row) => times(row + 1, (at) => row * 1000 + at + 1));
  const expected = rows.flatMap((row) => times(width, (at) => row[at] ?? 0));
  return { rows, steps: [], expected, tolerance: 0 };
}

function logMel(): Sample {
  const [rate, length, stride, size, bands, frames] = [16_000, 400, 160, 512, 40, 8];
  const bins = size / 2 + 1;
  const wave = noise(length + stride * (frames - 1), 1, 0.5);
  const [hann, mel] = [hannWindow(length), melWeights(bins, bands, rate, 80, 7600)];
  const expected = times(frames, (frame) => {
    const part = (bin: number, basis: (angle: number) => number): number =>
      sum(
        length,
        (at) => wave[frame * stride + at]! * hann[at]! * basis((2 * Math.PI * at * bin) / size),
      );
    const magnitudes = times(bins, (bin) => Math.hypot(part(bin, Math.cos), part(bin, Math.sin)));
    return times(bands, (band) =>
      Math.log(sum(bins, (bin) => magnitudes[bin]! * mel[bin * bands + band]!) + 1e-6),
    );
  }).flat();
  const step = { 'log-mel': { column: 'x', from: rate, bands } };
  return { rows: [wave], steps: [step], expected, tolerance: 2e-3 };
}

function normalize(): Sample {
  const [mean, deviation] = [noise(16, 2), noise(16, 3).map((value) => value + 2)];
  const frames = times(64, (frame) => noise(16, 100 + frame));
  const expected = frames.flatMap((frame) =>
    frame.map((value, at) => (value - mean[at]!) / deviation[at]!),
  );
  // Only float32 is centred on the device. The first step changes JSON's float64 to that, and no value.
  const steps = [
    { normalize: { column: 'x', mean: mean.map(() => 0), deviation: mean.map(() => 1) } },
    { normalize: { column: 'x', mean, deviation } },
  ];
  return { rows: [frames], steps, expected, tolerance: 1e-5 };
}

/** A convolution and a dense layer. Their sizes are multiples of 8, for which a GPU would use TF32. */
function model(folder: string): Sample {
  const [length, channels, span, filters, units] = [32, 16, 3, 32, 16];
  const [kernel, dense] = [
    noise(span * channels * filters, 4, 0.2),
    noise(filters * units, 5, 0.2),
  ];
  const rows = times(8, (row) => times(length, (at) => noise(channels, 200 + row * length + at)));
  const expected = rows.flatMap((row) =>
    times(length - span + 1, (start) => {
      const patch = row.slice(start, start + span).flat();
      const hidden = times(filters, (filter) =>
        Math.max(
          0,
          sum(patch.length, (at) => patch[at]! * kernel[at * filters + filter]!),
        ),
      );
      return times(units, (unit) => sum(filters, (at) => hidden[at]! * dense[at * units + unit]!));
    }).flat(),
  );
  const layers = [
    {
      class_name: 'Conv1D',
      config: {
        name: 'convolution',
        batch_input_shape: [null, length, channels],
        filters,
        kernel_size: [span],
        activation: 'relu',
        use_bias: false,
      },
    },
    { class_name: 'Dense', config: { name: 'dense', units, use_bias: false } },
  ];
  const weights = [
    { name: 'convolution/kernel', shape: [span, channels, filters], dtype: 'float32' },
    { name: 'dense/kernel', shape: [filters, units], dtype: 'float32' },
  ];
  const files = {
    'model.json': JSON.stringify({
      modelTopology: { class_name: 'Sequential', config: { name: 'check', layers } },
      weightsManifest: [{ paths: ['weights.bin'], weights }],
    }),
    'weights.bin': new Uint8Array(Float32Array.from([...kernel, ...dense]).buffer),
  };
  return {
    rows,
    steps: [{ model: { column: 'x', path: folder } }],
    files,
    expected,
    tolerance: 1e-5,
  };
}

/** Halves a picture of noise, so each new pixel is its four nearest lines and columns, by 1:3:3:1. */
function image(): Sample {
  const size = 16;
  const pixels = noise(size * size, 6, 127).map((value) => Math.round(value + 127));
  const weightOf = (place: number, old: number): number =>
    Math.max(0, 2 - Math.abs(old - 0.5 - place * 2));
  const share = (place: number, old: number): number =>
    weightOf(place, old) / sum(size, (own) => weightOf(place, own));
  const expected = times((size / 2) ** 2, (at) =>
    sum(
      size * size,
      (old) =>
        pixels[old]! *
        share(Math.floor(at / (size / 2)), Math.floor(old / size)) *
        share(at % (size / 2), old % size),
    ),
  );
  const rows = [times(size, (line) => pixels.slice(line * size, (line + 1) * size))];
  return {
    rows,
    steps: [{ image: { column: 'x', longest: size / 2, gray: true } }],
    expected,
    tolerance: 1,
  };
}

/** Each is given the folder that its files will be in. */
export const SAMPLES: Record<string, (folder: string) => Sample> = {
  gather,
  'log-mel': logMel,
  normalize,
  model,
  image,
};
