// Clips as samples: `[null]` for one channel, and `[null, channels]` for more.
import * as z from 'zod';
import type { Fix } from '../../base/errors.js';
import { counted, grouped, quoted } from '../../base/wording.js';
import { columnOf, type Tensor } from '../../columns/builder.js';
import { valuesOf } from '../../columns/values.js';
import { TRANSFORM_SETTINGS, type SettingsOf } from '../../config/transforms.js';
import { Resampler, toMono } from '../../media/resample.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Operation } from '../kind.js';
import { clipColumn } from './clip-column.js';
import { declareClips, PART_SETTINGS, type Part } from './clip-part.js';

function interleave(channels: readonly Float32Array[]): Tensor {
  const [first] = channels as [Float32Array];
  const count = channels.length;
  if (count === 1) return { shape: [first.length], values: valuesOf('float32', first) };
  const samples = new Float32Array(first.length * count).map(
    (_, at) => channels[at % count]![Math.floor(at / count)]!,
  );
  return { shape: [first.length, count], values: valuesOf('float32', samples) };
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
    async map(batch, fail) {
      const rows: (Tensor | undefined)[] = [];
      const refuse = (problem: string, label: string, change: Partial<Settings>): void => {
        const { fix, flag } = context.changed(label, change);
        fail(rows.length, `${problem}. Convert them all with ${flag}.`, [fix]);
        rows.push(undefined);
      };
      for await (const clip of clips.read(batch, fail)) {
        if (!clip) {
          rows.push(undefined);
          continue;
        }
        const channels = settings.mono ? [toMono(clip)] : clip.channels;
        rate ??= clip.rate;
        traits.set(name, { sampleRate: rate });
        channelCount ??= channels.length;
        if (clip.rate !== rate && settings.rate === undefined) {
          refuse(
            `${clip.label} is at ${grouped(clip.rate)} Hz, where earlier ones are at ${grouped(rate)}`,
            `Resample to ${grouped(rate)} Hz`,
            { rate },
          );
        } else if (channels.length !== channelCount) {
          refuse(
            `${clip.label} has ${counted(channels.length, 'channel')}, where earlier ones have ${channelCount}`,
            'Mix to mono',
            { mono: true },
          );
        } else {
          resampled += Number(clip.rate !== rate);
          mixed += Number(clip.channels.length > channels.length);
          const converted: Float32Array[] = [];
          for (const samples of channels)
            converted.push(await resampler.resample(samples, clip.rate, rate));
          rows.push(interleave(converted));
        }
      }
      return [columnOf(name, rows)];
    },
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
