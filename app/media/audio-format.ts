/**
 * The names of clips. Those in a format that cannot be decoded count too, so that they are bad rows
 * and are not merely left out.
 */
export const CLIP_NAME = /\.(wave?|rf64|flac|mp3|og[ga]|opus|m4a|aac|aiff?|wma|sph|amr|caf|w64)$/i;

export type AudioFormat = 'wav' | 'flac' | 'mp3' | 'vorbis' | 'opus';

/** How many of its first bytes tell a clip's format. */
export const AUDIO_HEAD_BYTES = 36;

/** By the first bytes of a file or a cell. */
export function audioFormat(head: Uint8Array): AudioFormat | undefined {
  const start = String.fromCharCode(...head.subarray(0, AUDIO_HEAD_BYTES));
  if (/^(RIFF|RF64|BW64)....WAVE/s.test(start)) return 'wav';
  if (/^OggS.{25}vorbis/s.test(start)) return 'vorbis';
  if (/^OggS.{24}OpusHead/s.test(start)) return 'opus';
  // oxlint-disable-next-line no-control-regex
  if (/^fLaC[\0\x80]/.test(start)) return 'flac';
  // A tag, or the header of a frame of layer III.
  // oxlint-disable-next-line no-control-regex
  return /^(ID3[\x02-\x04]\0|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/.test(start) ? 'mp3' : undefined;
}
