// Clips as samples: `[null]` for one channel, and `[null, channels]` for more.
import type { Fix } from '../../base/errors.js';
import { counted, grouped, quoted, shellWord } from '../../base/wording.js';
import { columnOf, type Tensor } from '../../columns/builder.js';
import { valuesOf } from '../../columns/values.js';
import type { TransformOf } from '../../config/transforms.js';
import { Resampler, toMono } from '../../media/resample.js';
import type { Step, StepContext } from '../step.js';
import { clipColumn } from './clip-column.js';

function interleave(channels: readonly Float32Array[]): Tensor {
  const [first] = channels as [Float32Array];
  const count = channels.length;
  if (count === 1) return { shape: [first.length], values: valuesOf('float32', first) };
  const samples = new Float32Array(first.length * count).map(
    (_, at) => channels[at % count]![Math.floor(at / count)]!,
  );
  return { shape: [first.length, count], values: valuesOf('float32', samples) };
}

/** Only for a column that would otherwise stay samples. */
function offerLogMel({ name, config }: StepContext, from?: number): Fix[] {
  if (config.transform.get(name)?.some(({ kind }) => kind !== 'audio')) return [];
  const transform = new Map([[name, [from ? `log-mel:from=${from}` : 'log-mel', 'normalize']]]);
  return [{ label: 'Make normalized log-mel frames', change: { transform } }];
}

export function audioStep(settings: TransformOf<'audio'>, context: StepContext): Step {
  const { name, job, rates } = context;
  const clips = clipColumn(context, 'audio', settings.from);
  const resampler = new Resampler();
  let { rate } = settings;
  let channelCount: number | undefined;
  let [resampled, mixed] = [0, 0];

  return {
    replaces: clips.replaces,
    async apply(batch, fail) {
      const rows: (Tensor | undefined)[] = [];
      const refuse = (
        problem: string,
        label: string,
        change: Partial<typeof settings>,
        argument: string,
      ): void => {
        const transform = new Map([
          [
            name,
            [
              { ...settings, ...change },
              ...(context.config.transform.get(name) ?? []).filter(({ kind }) => kind !== 'audio'),
            ],
          ],
        ]);
        fail(
          rows.length,
          `${problem}. Convert them all with --transform ${shellWord(`${name}=audio:${argument}`)}.`,
          [{ label, change: { transform } }],
        );
        rows.push(undefined);
      };
      for await (const clip of clips.read(batch, fail)) {
        if (!clip) {
          rows.push(undefined);
          continue;
        }
        const channels = settings.mono ? [toMono(clip)] : clip.channels;
        rate ??= clip.rate;
        channelCount ??= channels.length;
        if (clip.rate !== rate && settings.rate === undefined) {
          refuse(
            `${clip.label} is at ${grouped(clip.rate)} Hz, where earlier ones are at ${grouped(rate)}`,
            `Resample to ${grouped(rate)} Hz`,
            { rate },
            `${rate}`,
          );
        } else if (channels.length !== channelCount) {
          refuse(
            `${clip.label} has ${counted(channels.length, 'channel')}, where earlier ones have ${channelCount}`,
            'Mix to mono',
            { mono: true },
            'mono',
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
        rates.set(name, rate);
        job.notice({
          text: `${quoted(name)} is at ${grouped(rate)} Hz${describeConversions(resampled, mixed)}.`,
          column: name,
          fixes: offerLogMel(context, settings.from),
        });
      }
      return { ...settings, rate };
    },
    close() {
      clips.close();
      resampler.close();
    },
  };
}

/** Nothing, or a clause that starts with its own semicolon. */
export function describeConversions(resampled: number, mixed: number): string {
  return [
    resampled > 0 ? `; ${counted(resampled, 'clip')} resampled` : '',
    mixed > 0 ? `; ${counted(mixed, 'clip')} mixed to mono` : '',
  ].join('');
}
