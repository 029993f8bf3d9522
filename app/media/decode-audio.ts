// Audio files to samples. The libraries decode whatever there is without a word, so each
// clip's own header is asked how much there should be.
import decodeWav from '@audio/decode-wav';
import type { FLACDecoder } from '@wasm-audio-decoders/flac';
import type { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import type { MPEGDecoder } from 'mpg123-decoder';
import type { OggOpusDecoder } from 'ogg-opus-decoder';
import { reasonOf } from '../base/errors.js';
import { bytesOf } from '../columns/values.js';
import { audioFormat } from './audio-format.js';

export interface Clip {
  rate: number;
  /** From -1 to 1. */
  channels: Float32Array[];
}

/** Its message completes "the clip ...". */
export class BrokenClip extends Error {}

/** It may be sound, but is of a format that cannot be decoded. */
export class ForeignClip extends BrokenClip {}

const CUT_SHORT = 'is damaged or cut short';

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

function readWav(bytes: Buffer): Clip {
  let format: Buffer | undefined;
  let at = 12;
  /** RF64 has the size of its samples in a chunk of its own, as it may pass 32 bits. */
  let longSize: number | undefined;
  for (; bytes.toString('latin1', at, at + 4) !== 'data';) {
    if (at + 8 > bytes.length) throw new BrokenClip(CUT_SHORT);
    const size = bytes.readUInt32LE(at + 4);
    const name = bytes.toString('latin1', at, at + 4);
    if (name === 'fmt ') format = bytes.subarray(at + 8, at + 8 + size);
    if (name === 'ds64') longSize = Number(bytes.readBigUInt64LE(at + 16));
    at += 8 + size + (size % 2);
  }
  const size = longSize ?? bytes.readUInt32LE(at + 4);
  // A writer to a pipe cannot go back to fill the size in, and leaves a huge one.
  if (!format || (at + 8 + size > bytes.length && (longSize || size < 0x7fff0000)))
    throw new BrokenClip(CUT_SHORT);
  const [count, rate] = [format.readUInt16LE(2), format.readUInt32LE(4)];
  if (count === 0 || rate === 0) throw new BrokenClip(CUT_SHORT);
  // Only these two chunks, since the library does not know that a chunk of odd size is padded.
  const header = Buffer.from('RIFF\0\0\0\0WAVEfmt \0\0\0\0', 'latin1');
  header.writeUInt32LE(format.length, 16);
  const isPlain = at === 20 + format.length;
  const whole = isPlain
    ? bytes
    : Buffer.concat([header, format, bytes.subarray(at, at + 8 + size)]);
  if (longSize !== undefined) whole.writeUInt32LE(longSize, header.length + format.length + 4);
  // Not as a Buffer, whose slice is not the copy that the library aligns its samples with.
  const { channelData } = decodeWav(bytesOf(whole));
  const tag = format.readUInt16LE(0);
  if ((tag === 0xfffe ? format.readUInt16LE(24) : tag) === 1)
    rescale(channelData, format.readUInt16LE(14), false);
  return {
    rate,
    channels:
      channelData.length > 0
        ? channelData
        : Array.from({ length: count }, () => new Float32Array()),
  };
}

/** What an MP3's first frame says. It promises a number of frames only if it is a Xing or Info header. */
function readMp3Header(bytes: Buffer): { frames: number; isMono: boolean } {
  const hasTag = bytes.toString('latin1', 0, 3) === 'ID3';
  const tagBytes = hasTag
    ? 10 + bytes.subarray(6, 10).reduce((size, byte) => size * 128 + byte, 0)
    : 0;
  const frame = bytes.subarray(bytes.indexOf(0xff, tagBytes));
  const at = frame.toString('latin1', 0, 64).search(/Xing|Info/);
  return {
    frames: at >= 0 && frame[at + 7]! & 1 ? frame.readUInt32BE(at + 8) : 0,
    isMono: frame[3]! >> 6 === 3,
  };
}

/** The samples that an Ogg file's last page promises. It throws unless the pages are all there. */
function promisedByOgg(bytes: Buffer): number {
  const END_OF_STREAM = 4;
  for (let at = 0, page = 0; bytes.toString('latin1', at, at + 4) === 'OggS'; page++) {
    const [start, segments] = [at, bytes[at + 26] ?? 0];
    const sizes = bytes.subarray(at + 27, at + 27 + segments);
    at += sizes.reduce((sum, size) => sum + size, 27 + segments);
    if (at > bytes.length || bytes.readUInt32LE(start + 18) !== page) break;
    if (!(bytes[start + 5]! & END_OF_STREAM)) continue;
    if (bytes.includes('OggS', at)) throw new BrokenClip('holds several Ogg streams');
    return Number(bytes.readBigInt64LE(start + 6));
  }
  throw new BrokenClip(CUT_SHORT);
}

/** Decodes one clip at a time. */
export class ClipDecoder {
  #flac?: FLACDecoder;
  #mp3?: MPEGDecoder;
  #vorbis?: OggVorbisDecoder;
  #opus?: OggOpusDecoder;

  async decode(bytes: Buffer): Promise<Clip> {
    const format = audioFormat(bytes);
    if (bytes.length === 0) throw new BrokenClip('is empty');
    if (!format) throw new ForeignClip('is not WAV, FLAC, MP3, Ogg Vorbis or Opus');
    try {
      if (format === 'wav') return readWav(bytes);
      if (format === 'vorbis' || format === 'opus') return await this.#readOgg(bytes, format);
      return await (format === 'flac' ? this.#readFlac(bytes) : this.#readMp3(bytes));
    } catch (error) {
      throw error instanceof BrokenClip
        ? error
        : new BrokenClip(`cannot be decoded (${reasonOf(error)})`);
    }
  }

  close(): void {
    this.#flac?.free();
    this.#mp3?.free();
    this.#vorbis?.free();
    this.#opus?.free();
  }

  async #readOgg(bytes: Buffer, format: 'vorbis' | 'opus'): Promise<Clip> {
    // An Opus stream starts with some samples that are not played.
    const promised = promisedByOgg(bytes) - (format === 'opus' ? bytes.readUInt16LE(38) : 0);
    const decoder =
      format === 'opus'
        ? (this.#opus ??= new (await import('ogg-opus-decoder')).OggOpusDecoder())
        : (this.#vorbis ??= new (
            await import('@wasm-audio-decoders/ogg-vorbis')
          ).OggVorbisDecoder());
    await decoder.ready;
    await decoder.reset();
    const { channelData, sampleRate, errors } = await decoder.decodeFile(bytesOf(bytes));
    if (errors.length > 0 || (channelData[0]?.length ?? 0) < Math.max(1, promised))
      throw new BrokenClip(CUT_SHORT);
    return { rate: sampleRate, channels: channelData.map((own) => own.subarray(0, promised)) };
  }

  async #readFlac(bytes: Buffer): Promise<Clip> {
    if (this.#flac) await this.#flac.reset();
    this.#flac ??= new (await import('@wasm-audio-decoders/flac')).FLACDecoder();
    await this.#flac.ready;
    const { channelData, sampleRate, bitDepth, samplesDecoded, errors } =
      await this.#flac.decodeFile(bytes);
    const promised = bytes.readUIntBE(21, 5) % 2 ** 36;
    if (errors.length > 0 || samplesDecoded < (promised || 1)) throw new BrokenClip(CUT_SHORT);
    rescale(channelData, bitDepth, true);
    return { rate: sampleRate, channels: channelData };
  }

  async #readMp3(bytes: Buffer): Promise<Clip> {
    if (this.#mp3) await this.#mp3.reset();
    this.#mp3 ??= new (await import('mpg123-decoder')).MPEGDecoder();
    await this.#mp3.ready;
    const { channelData, sampleRate, samplesDecoded, errors } = this.#mp3.decode(bytes);
    const { frames, isMono } = readMp3Header(bytes);
    // The encoder's delay and padding, which are taken off, come to a few frames.
    const promised = (frames - 4) * (sampleRate >= 32_000 ? 1152 : 576);
    if (errors.length > 0 || samplesDecoded < Math.max(1, promised))
      throw new BrokenClip(CUT_SHORT);
    // The library gives a mono clip twice.
    return { rate: sampleRate, channels: channelData.slice(0, isMono ? 1 : 2) };
  }
}
