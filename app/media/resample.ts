import type { Clip } from './decode-audio.js';

/** More than the filter's reach, so that the end of a clip comes out too. */
const TAIL_SECONDS = 0.05;

export function toMono({ channels }: Clip): Float32Array {
  const [first, ...rest] = channels as [Float32Array, ...Float32Array[]];
  if (rest.length === 0) return first;
  return first.map(
    (sample, at) => rest.reduce((sum, other) => sum + other[at]!, sample) / channels.length,
  );
}

/** Band-limited, by libsamplerate's medium sinc filter. */
export class Resampler {
  #converter?: Awaited<ReturnType<typeof import('@alexanderolsen/libsamplerate-js').create>>;

  async resample(samples: Float32Array, from: number, to: number): Promise<Float32Array> {
    if (from === to) return samples;
    const { default: library } = await import('@alexanderolsen/libsamplerate-js');
    this.#converter ??= await library.create(1, 16_000, 16_000, {
      converterType: library.ConverterType.SRC_SINC_MEDIUM_QUALITY,
    });
    const converter = this.#converter;
    // Setting a rate also clears what the filter holds of the clip before.
    converter.inputSampleRate = from;
    converter.outputSampleRate = to;
    const padded = new Float32Array(samples.length + Math.ceil(from * TAIL_SECONDS));
    padded.set(samples);
    const result = new Float32Array(Math.ceil((samples.length * to) / from));
    // Its buffers are of a fixed size, which a second at either rate fits.
    for (let read = 0, written = 0; written < result.length && read < padded.length; read += from) {
      const part = converter
        .full(padded.subarray(read, read + from))
        .subarray(0, result.length - written);
      result.set(part, written);
      written += part.length;
    }
    return result;
  }

  close(): void {
    this.#converter?.destroy();
  }
}
