import type { Clip } from './clip.js';

/** More than the filter's reach, so that the end of a clip comes out too. */
const TAIL_SECONDS = 0.05;
/** The samples that are read at once from a clip that has the right rate already. */
const BLOCK_SAMPLES = 2 ** 19;

export function lengthAtRate({ length, rate }: Clip, to: number): number {
  return rate === to ? length : Math.ceil((length * to) / rate);
}

/** Band-limited, by libsamplerate's medium sinc filter. */
export class Resampler {
  #converter?: Awaited<ReturnType<typeof import('@alexanderolsen/libsamplerate-js').create>>;

  /** The samples of one channel at the rate `to`, in blocks. */
  async *blocks(clip: Clip, channel: number, to: number): AsyncGenerator<Float32Array> {
    const { rate: from, length } = clip;
    const read = (start: number, count: number): Float32Array =>
      clip.read(channel, Math.min(start, length), Math.min(start + count, length));
    if (from === to) {
      for (let at = 0; at < length; at += BLOCK_SAMPLES) yield read(at, BLOCK_SAMPLES);
      return;
    }
    const { default: library } = await import('@alexanderolsen/libsamplerate-js');
    this.#converter ??= await library.create(1, 16_000, 16_000, {
      converterType: library.ConverterType.SRC_SINC_MEDIUM_QUALITY,
    });
    const converter = this.#converter;
    // Setting a rate also clears what the filter holds of the clip before.
    converter.inputSampleRate = from;
    converter.outputSampleRate = to;
    const padded = length + Math.ceil(from * TAIL_SECONDS);
    let left = lengthAtRate(clip, to);
    // Its buffers are of a fixed size, which a second at either rate fits.
    for (let at = 0; left > 0 && at < padded; at += from) {
      const second = new Float32Array(Math.min(from, padded - at));
      second.set(read(at, from));
      const block = converter.full(second).subarray(0, left);
      left -= block.length;
      yield block;
    }
    if (left > 0) yield new Float32Array(left);
  }

  close(): void {
    this.#converter?.destroy();
  }
}
