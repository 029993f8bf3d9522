// What an audio file says of itself. The libraries decode whatever there is without a word, so each
// clip's own header is asked how much there should be.
import { BrokenClip, CUT_SHORT } from './clip.js';

/** An audio file, in memory or on disk. `read` gives fewer than `count` bytes only at its end. */
export interface AudioBytes {
  sizeBytes: number;
  read(position: number, count: number): Promise<Buffer>;
}

/** Enough for any padding or junk before a header that is searched for. */
const SEARCHED_BYTES = 2 ** 20;
const MOST_OGG_HEADER_BYTES = 27 + 255;

export function inMemory(bytes: Buffer): AudioBytes {
  return {
    sizeBytes: bytes.length,
    read: (position, count) => Promise.resolve(bytes.subarray(position, position + count)),
  };
}

/** A WAV file's chunk "fmt ", and where its samples lie. */
export async function readWavHeader(
  bytes: AudioBytes,
): Promise<{ format: Buffer; start: number; end: number }> {
  let format: Buffer | undefined;
  /** RF64 has the size of its samples in a chunk of its own, as it may pass 32 bits. */
  let longSize: number | undefined;
  for (let at = 12; at + 8 <= bytes.sizeBytes;) {
    const head = await bytes.read(at, 24);
    const [name, size, start] = [head.toString('latin1', 0, 4), head.readUInt32LE(4), at + 8];
    if (name === 'fmt ') format = await bytes.read(start, size);
    if (name === 'ds64') longSize = Number(head.readBigUInt64LE(16));
    if (name === 'data' && format) {
      const end = start + (longSize ?? size);
      // A writer to a pipe cannot go back to fill the size in, and leaves 0 or a huge one.
      if (end > bytes.sizeBytes && (longSize || size < 0x7fff0000)) break;
      const isOpen = end > bytes.sizeBytes || (end === start && at === 20 + format.length);
      return { format, start, end: isOpen ? bytes.sizeBytes : end };
    }
    at = start + size + (size % 2);
  }
  throw new BrokenClip(CUT_SHORT);
}

/** What an MP3's first frame says. It promises a number of frames only if it is a Xing or Info header. */
export async function readMp3Header(
  bytes: AudioBytes,
): Promise<{ frames: number; isMono: boolean }> {
  const tag = await bytes.read(0, 10);
  const hasTag = tag.toString('latin1', 0, 3) === 'ID3';
  const tagBytes = hasTag ? 10 + tag.subarray(6).reduce((size, byte) => size * 128 + byte, 0) : 0;
  const rest = await bytes.read(tagBytes, SEARCHED_BYTES);
  const frame = rest.subarray(rest.indexOf(0xff));
  const at = frame.toString('latin1', 0, 64).search(/Xing|Info/);
  return {
    frames: at >= 0 && frame[at + 7]! & 1 ? frame.readUInt32BE(at + 8) : 0,
    isMono: frame[3]! >> 6 === 3,
  };
}

/** The samples that an Ogg file's last page promises. It throws unless the pages are all there. */
export async function promisedByOgg(bytes: AudioBytes): Promise<number> {
  const END_OF_STREAM = 4;
  for (let at = 0, page = 0; ; page++) {
    const head = await bytes.read(at, MOST_OGG_HEADER_BYTES);
    const segments = head[26] ?? 0;
    at += head.subarray(27, 27 + segments).reduce((sum, size) => sum + size, 27 + segments);
    const isWhole = head.toString('latin1', 0, 4) === 'OggS' && at <= bytes.sizeBytes;
    if (!isWhole || head.readUInt32LE(18) !== page) throw new BrokenClip(CUT_SHORT);
    if (!(head[5]! & END_OF_STREAM)) continue;
    if ((await bytes.read(at, SEARCHED_BYTES)).includes('OggS'))
      throw new BrokenClip('holds several Ogg streams');
    return Number(head.readBigInt64LE(6));
  }
}
