// Clips as samples: `[null]` for one channel, and `[null, channels]` for more.
import * as z from 'zod';
import type { Fix } from '../../base/errors.js';
import { counted, grouped, quoted } from '../../base/wording.js';
import type { Tensor } from '../../columns/builder.js';
import { valuesOf } from '../../columns/values.js';
import { TRANSFORM_SETTINGS, type SettingsOf } from '../../config/transforms.js';
import { toMono, type Clip } from '../../media/clip.js';
import { lengthAtRate, Resampler } from '../../media/resample.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Operation } from '../kind.js';
import { clipColumn } from './clip-column.js';
import { declareClips, PART_SETTINGS, type Part } from './clip-part.js';
import { clipRows } from './clip-rows.js';

async function samplesOf(clip: Clip, rate: number, resampler: Resampler): Promise<Tensor> {
  const [length, count] = [lengthAtRate(clip, rate), clip.channelCount];
  const samples = new Float32Array(length * count);
  for (let channel = 0; channel < count; channel++) {
    let at = channel;
    for await (const block of resampler.blocks(clip, channel, rate)) {
      if (count === 1) samples.set(block, at);
      else for (let own = 0; own < block.length; own++) samples[at + own * count] = block[own]!;
      at += block.length * count;
    }
  }
  return { shape: count === 1 ? [length] : [length, count], values: valuesOf('float32', samples) };
}

type Settings = SettingsOf<'audio'> & Part & { column: string };

/** Suggests log-mel frames, unless the job has steps or another transform of this column. */
function offerLogMel({ column, from }: Settings, { otherSteps, config }: StepContext): Fix[] {
  if (config.steps.length > 0 || otherSteps((step) => step.column === column).length > 0) return [];
  const transform = new Map([[column, [from ? `log-mel:from=${from}` : 'log-mel', 'normalize']]]);
  return [{ label: 'Make normalized log-mel frames', change: { transform } }];
}

function prepareAudio(settings: Settings, context: StepContext): Operation<Settings, 'map'> {
  const { column: name } = settings;
  const { job } = context;
  const clips = clipColumn(context, name, 'audio', settings);
  const resampler = new Resampler();
  const traits = new Map<string, { sampleRate: number }>();
  let { rate } = settings;
  let channelCount: number | undefined;
  let [resampled, mixed] = [0, 0];

  return {
    traits,
    ...clipRows(clips, name, (whole, fail) => {
      const refuse = (problem: string, label: string, change: Partial<Settings>): undefined => {
        const { fix, flag } = context.changed(label, change);
        fail(`${whole.label} ${problem}. Convert them all with ${flag}.`, [fix]);
      };
      const clip = settings.mono ? toMono(whole) : whole;
      rate ??= clip.rate;
      traits.set(name, { sampleRate: rate });
      channelCount ??= clip.channelCount;
      if (clip.rate !== rate && settings.rate === undefined)
        return refuse(
          `is at ${grouped(clip.rate)} Hz, where earlier ones are at ${grouped(rate)}`,
          `Resample to ${grouped(rate)} Hz`,
          { rate },
        );
      if (clip.channelCount !== channelCount)
        return refuse(
          `has ${counted(clip.channelCount, 'channel')}, where earlier ones have ${channelCount}`,
          'Mix to mono',
          { mono: true },
        );
      resampled += Number(clip.rate !== rate);
      mixed += Number(whole.channelCount > clip.channelCount);
      return samplesOf(clip, rate, resampler);
    }),
    finish() {
      if (rate) {
        job.notice({
          text: `${quoted(name)} is at ${grouped(rate)} Hz${describeConversions(resampled, mixed)}.`,
          column: name,
          fixes: offerLogMel(settings, context),
        });
      }
      return { rate };
    },
    close() {
      clips.close();
      resampler.close();
    },
  };
}

/** The end of a notice, such as "; 3 clips resampled", or '' if nothing was converted. */
export function describeConversions(resampled: number, mixed: number): string {
  return [
    resampled > 0 ? `; ${counted(resampled, 'clip')} resampled` : '',
    mixed > 0 ? `; ${counted(mixed, 'clip')} mixed to mono` : '',
  ].join('');
}

export const audio = defineStep({
  name: 'audio',
  primitive: 'map',
  summary:
    'Decodes clips into samples: from paths, from the bytes of audio files, or from Hugging Face audio structs.',
  examples: [
    'audio: {column: clip, rate: 16000, mono: true}',
    'audio: {column: path, start: offset, duration: duration}',
  ],
  settings: z.strictObject({
    column: columnName.describe('the column of clips'),
    ...TRANSFORM_SETTINGS.audio,
    ...PART_SETTINGS,
  }),
  shorthand: 'column',
  columns: declareClips,
  decodes: 'audio',
  prepare: prepareAudio,
});
