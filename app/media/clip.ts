// A clip is read a stretch at a time, since a long recording does not fit in memory twice.

export interface Clip {
  rate: number;
  channelCount: number;
  /** The samples in each channel. */
  length: number;
  /** Samples from -1 to 1, which must not be changed. `end` is at most `length`. */
  read(channel: number, start: number, end: number): Float32Array;
}

/** Its message completes "the clip ...". */
export class BrokenClip extends Error {}

/** It may be sound, but is of a format that cannot be decoded. */
export class ForeignClip extends BrokenClip {}

export const CUT_SHORT = 'is damaged or cut short';

export function clipOf(rate: number, channels: readonly Float32Array[]): Clip {
  return {
    rate,
    channelCount: channels.length,
    length: channels[0]!.length,
    read: (channel, start, end) => channels[channel]!.subarray(start, end),
  };
}

/** The samples from `first` to before `last`, as far as the clip has them. */
export function partOf<Own extends Clip>(clip: Own, first: number, last: number): Own {
  return {
    ...clip,
    length: Math.max(0, Math.min(last, clip.length) - first),
    read: (channel, start, end) => clip.read(channel, first + start, first + end),
  };
}

/** The mean of the channels. */
export function toMono(clip: Clip): Clip {
  const { channelCount } = clip;
  if (channelCount === 1) return clip;
  const read: Clip['read'] = (_, start, end) => {
    const channels = Array.from({ length: channelCount }, (__, own) => clip.read(own, start, end));
    const mean = new Float32Array(end - start);
    for (let at = 0; at < mean.length; at++) {
      let sum = channels[0]![at]!;
      for (let channel = 1; channel < channelCount; channel++) sum += channels[channel]![at]!;
      mean[at] = sum / channelCount;
    }
    return mean;
  };
  return { ...clip, channelCount: 1, read };
}
