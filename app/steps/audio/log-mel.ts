// log(mel(|stft|) + 1e-6), as in tf.signal's own recipe.
import * as z from 'zod';
import { UsageError } from '../../base/errors.js';
import { counted, grouped, quoted } from '../../base/wording.js';
import type { Tensor } from '../../columns/builder.js';
import { valuesOf } from '../../columns/values.js';
import { TRANSFORM_SETTINGS, type SettingsOf } from '../../config/transforms.js';
import { prefersBinding } from '../../engines/choose.js';
import { toMono } from '../../media/clip.js';
import { hannWindow, melWeights } from '../../media/mel-filters.js';
import { lengthAtRate, Resampler } from '../../media/resample.js';
import type { LogMelSettings } from '../../system/native.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Operation } from '../kind.js';
import { describeConversions } from './audio.js';
import { clipColumn } from './clip-column.js';
import { declareClips, PART_SETTINGS, type Part } from './clip-part.js';
import { clipRows } from './clip-rows.js';
import { nativeMelMaker, type MelMaker } from './mel-maker.js';
import { tensorMelMaker } from './tensor-mel.js';

const FLOOR = 1e-6;

function countFrames(samples: number, { window, stride }: LogMelSettings): number {
  return Math.max(0, 1 + Math.floor((samples - window.length) / stride));
}

function joined(first: Float32Array, second: Float32Array): Float32Array {
  const both = new Float32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** The bands of a clip's frames. They are there once `maker` has finished. */
async function framesOf(
  blocks: AsyncIterable<Float32Array>,
  length: number,
  settings: LogMelSettings,
  maker: MelMaker,
): Promise<Tensor> {
  const { stride, bands } = settings;
  const all = new Float32Array(countFrames(length, settings) * bands);
  // A frame may span two blocks, so the samples from the next frame's start on are carried over.
  let carried: Float32Array = new Float32Array();
  let [done, taken] = [0, 0];
  for await (const block of blocks) {
    const fresh = block.subarray(Math.max(0, done * stride - taken));
    const samples = carried.length > 0 ? joined(carried, fresh) : fresh;
    const count = countFrames(samples.length, settings);
    if (count > 0) await maker.add(samples, all.subarray(done * bands, (done + count) * bands));
    carried = samples.subarray(count * stride);
    done += count;
    taken += block.length;
  }
  return { shape: [done, bands], values: valuesOf('float32', all) };
}

type Settings = SettingsOf<'log-mel'> & Part & { column: string };

async function prepareLogMel(
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'map'>> {
  const { column: name } = given;
  const { config, job } = context;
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
  const bins = 2 ** Math.ceil(Math.log2(length)) / 2 + 1;
  const settings: LogMelSettings = {
    window: hannWindow(length),
    stride,
    weights: melWeights(bins, bands, rate, low, high),
    bands,
    isSquared: power === 2,
    floor: FLOOR,
  };
  const melEngine = config.melEngine ?? (prefersBinding(config, job) ? 'tensorflow' : 'native');
  const maker =
    melEngine === 'native'
      ? nativeMelMaker(settings, job.threads)
      : tensorMelMaker(settings, await context.tensors());
  const resampler = new Resampler();
  let [resampled, mixed, short] = [0, 0, 0];

  return {
    melEngine,
    ...clipRows(
      clips,
      name,
      (clip) => {
        const samples = lengthAtRate(clip, rate);
        resampled += Number(clip.rate !== rate);
        mixed += Number(clip.channelCount > 1);
        short += Number(samples < length);
        return framesOf(resampler.blocks(toMono(clip), 0, rate), samples, settings, maker);
      },
      maker.finish,
    ),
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
      maker.close?.();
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
  prepare: prepareLogMel,
});
