/** By the first bytes of a file or a cell. */
export function audioFormat(head: Uint8Array): 'wav' | 'flac' | 'mp3' | undefined {
  const start = String.fromCharCode(...head.subarray(0, 12));
  if (/^RIFF....WAVE/s.test(start)) return 'wav';
  // oxlint-disable-next-line no-control-regex
  if (/^fLaC[\0\x80]/.test(start)) return 'flac';
  // A tag, or the header of a frame of layer III.
  // oxlint-disable-next-line no-control-regex
  return /^(ID3[\x02-\x04]\0|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/.test(start) ? 'mp3' : undefined;
}
