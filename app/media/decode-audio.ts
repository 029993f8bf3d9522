// Audio files to samples, a piece at a time.
import { decoder as wavDecoder } from '@audio/decode-wav';
import type { FLACDecoder } from '@wasm-audio-decoders/flac';
import type { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import type { MPEGDecoder } from 'mpg123-decoder';
import type { OggOpusDecoder } from 'ogg-opus-decoder';
import { HemlineError, reasonOf } from '../base/errors.js';
import { bytesOf } from '../columns/values.js';
import { AUDIO_HEAD_BYTES, audioFormat } from './audio-format.js';
import { promisedByOgg, readMp3Header, readWavHeader, type AudioBytes } from './audio-headers.js';
import { BrokenClip, CUT_SHORT, ForeignClip, partOf, type Clip } from './clip.js';
import { SampleStore } from './sample-store.js';

/** How much of a file is decoded at once. A compressed piece may hold minutes of sound. */
const PIECE_BYTES = { wav: 2 ** 20, compressed: 2 ** 16 };

interface Decoded {
  channelData: Float32Array[];
  sampleRate: number;
  errors: unknown[];
}

interface StreamDecoder<Piece> {
  decode(bytes: Uint8Array): Piece | Promise<Piece>;
  flush?(): Promise<Piece>;
}

/**
 * The libraries divide by one less than a power of two, the WAV one for positive samples only.
 * TensorFlow and libsndfile divide by the power of two, and so must we to agree with them.
 */
function rescale(channels: Float32Array[], bits: number, negativesToo: boolean): void {
  const [whole, unit] = [2 ** (bits - 1), 2 ** (1 - bits)];
  for (const samples of bits > 24 ? [] : channels) {
    for (let at = 0; at < samples.length; at++) {
      const sample = samples[at]!;
      // Without a branch on the sign, which noise would mispredict half the time.
      const excess = negativesToo ? sample : (sample + Math.abs(sample)) * 0.5;
      samples[at] = Math.floor(sample * whole - excess + 0.5) * unit;
    }
  }
}

/** The commonest kind of WAV is much quicker without the library and its rescaling. */
function channelsOf16Bits(piece: Uint8Array, count: number): Float32Array[] {
  const { buffer, byteOffset, length } = piece.byteOffset % 2 === 0 ? piece : piece.slice();
  const integers = new Int16Array(buffer, byteOffset, Math.floor(length / 2));
  return Array.from({ length: count }, (_, channel) => scaleChannel(integers, channel, count));
}

function scaleChannel(integers: Int16Array, channel: number, count: number): Float32Array {
  const samples = new Float32Array(Math.floor(integers.length / count));
  for (let at = 0; at < samples.length; at++)
    samples[at] = integers[at * count + channel]! / 2 ** 15;
  return samples;
}

async function readWav(bytes: AudioBytes, store: SampleStore): Promise<Clip> {
  const { format, start, end } = await readWavHeader(bytes);
  const [count, rate] = [format.readUInt16LE(2), format.readUInt32LE(4)];
  const [blockBytes, bits] = [format.readUInt16LE(12), format.readUInt16LE(14)];
  if (count === 0 || rate === 0 || blockBytes === 0) throw new BrokenClip(CUT_SHORT);
  const tag = format.readUInt16LE(0);
  const isPcm = (tag === 0xfffe ? format.readUInt16LE(24) : tag) === 1;
  // Only these two chunks, since the library does not know that a chunk of odd size is padded.
  const header = Buffer.from('RIFF\0\0\0\0WAVEfmt \0\0\0\0', 'latin1');
  header.writeUInt32LE(format.length, 16);
  const decoder = wavDecoder();
  decoder.decode(Buffer.concat([header, format, Buffer.from('data\0\0\0\0', 'latin1')]));
  const step = Math.ceil(PIECE_BYTES.wav / blockBytes) * blockBytes;
  for (let at = start; at < end; at += step) {
    // Not as a Buffer, whose slice is not the copy that the library aligns its samples with.
    const piece = bytesOf(await bytes.read(at, Math.min(step, end - at)));
    if (isPcm && bits === 16 && blockBytes === 2 * count) {
      store.add(channelsOf16Bits(piece, count));
      continue;
    }
    const { channelData } = decoder.decode(piece);
    if (isPcm) rescale(channelData, bits, false);
    store.add(channelData);
  }
  return store.clip(rate, count);
}

/** `channelsOf` gives the samples of each piece that are to be kept. There must be `promised` in all. */
async function readCompressed<Piece extends Decoded>(
  bytes: AudioBytes,
  store: SampleStore,
  decoder: StreamDecoder<Piece>,
  promised: number,
  channelsOf = (piece: Piece): Float32Array[] => piece.channelData,
): Promise<Clip> {
  let rate = 0;
  const add = (piece: Piece | undefined): void => {
    if (piece?.errors.length) throw new BrokenClip(CUT_SHORT);
    if (!piece?.channelData[0]?.length) return;
    rate = piece.sampleRate;
    store.add(channelsOf(piece));
  };
  for (let at = 0; at < bytes.sizeBytes; at += PIECE_BYTES.compressed)
    add(await decoder.decode(bytesOf(await bytes.read(at, PIECE_BYTES.compressed))));
  add(await decoder.flush?.());
  if (store.length < Math.max(1, promised)) throw new BrokenClip(CUT_SHORT);
  return store.clip(rate);
}

/** Decodes one clip at a time. A clip can be read until the next is decoded. */
export class ClipDecoder {
  #flac?: FLACDecoder;
  #mp3?: MPEGDecoder;
  #vorbis?: OggVorbisDecoder;
  #opus?: OggOpusDecoder;
  #store = new SampleStore();

  async decode(bytes: AudioBytes): Promise<Clip> {
    this.#store.close();
    this.#store = new SampleStore();
    const format = audioFormat(await bytes.read(0, AUDIO_HEAD_BYTES));
    if (bytes.sizeBytes === 0) throw new BrokenClip('is empty');
    if (!format) throw new ForeignClip('is not WAV, FLAC, MP3, Ogg Vorbis or Opus');
    try {
      if (format === 'wav') return await readWav(bytes, this.#store);
      if (format === 'vorbis' || format === 'opus') return await this.#readOgg(bytes, format);
      return await (format === 'flac' ? this.#readFlac(bytes) : this.#readMp3(bytes));
    } catch (error) {
      // A full temporary folder is no fault of the clip's.
      throw error instanceof BrokenClip || error instanceof HemlineError
        ? error
        : new BrokenClip(`cannot be decoded (${reasonOf(error)})`);
    }
  }

  close(): void {
    this.#store.close();
    this.#flac?.free();
    this.#mp3?.free();
    this.#vorbis?.free();
    this.#opus?.free();
  }

  async #readOgg(bytes: AudioBytes, format: 'vorbis' | 'opus'): Promise<Clip> {
    // An Opus stream starts with some samples that are not played.
    const unplayed = format === 'opus' ? (await bytes.read(38, 2)).readUInt16LE() : 0;
    const promised = (await promisedByOgg(bytes)) - unplayed;
    const decoder =
      format === 'opus'
        ? (this.#opus ??= new (await import('ogg-opus-decoder')).OggOpusDecoder())
        : (this.#vorbis ??= new (
            await import('@wasm-audio-decoders/ogg-vorbis')
          ).OggVorbisDecoder());
    await decoder.ready;
    await decoder.reset();
    return partOf(
      await readCompressed<Decoded>(bytes, this.#store, decoder, promised),
      0,
      promised,
    );
  }

  async #readFlac(bytes: AudioBytes): Promise<Clip> {
    if (this.#flac) await this.#flac.reset();
    this.#flac ??= new (await import('@wasm-audio-decoders/flac')).FLACDecoder();
    await this.#flac.ready;
    const promised = (await bytes.read(21, 5)).readUIntBE(0, 5) % 2 ** 36;
    return readCompressed(bytes, this.#store, this.#flac, promised, ({ channelData, bitDepth }) => {
      rescale(channelData, bitDepth, true);
      return channelData;
    });
  }

  async #readMp3(bytes: AudioBytes): Promise<Clip> {
    if (this.#mp3) await this.#mp3.reset();
    this.#mp3 ??= new (await import('mpg123-decoder')).MPEGDecoder();
    await this.#mp3.ready;
    const { frames, isMono } = await readMp3Header(bytes);
    // The library gives a mono clip twice.
    const clip = await readCompressed(bytes, this.#store, this.#mp3, 1, ({ channelData }) =>
      channelData.slice(0, isMono ? 1 : 2),
    );
    // The encoder's delay and padding, which are taken off, come to a few frames.
    if (clip.length < (frames - 4) * (clip.rate >= 32_000 ? 1152 : 576))
      throw new BrokenClip(CUT_SHORT);
    return clip;
  }
}
