// Tells image files by their names and by their first bytes.

export const IMAGE_NAME = /\.(jpe?g|jfif|png|webp|gif|bmp)$/i;

const SIGNATURES = {
  JPEG: /^\xff\xd8\xff/,
  PNG: /^\x89PNG\r\n/,
  WebP: /^RIFF....WEBP/s,
  GIF: /^GIF8[79]a/,
  // oxlint-disable-next-line no-control-regex
  BMP: /^BM.{12}[(48l|]\0\0\0/s,
};
const FOREIGN_SIGNATURES = {
  // oxlint-disable-next-line no-control-regex
  'a TIFF file': /^(II\*\0|MM\0\*)/,
  'a HEIC or AVIF file': /^....ftyp(hei|avi|mif)/s,
  'a Git LFS pointer': /^version https:\/\/git-lfs/,
  'a web page or XML': /^\s*</,
};

function firstMatch<Name extends string>(
  patterns: Record<Name, RegExp>,
  head: Buffer,
): Name | undefined {
  const start = head.toString('latin1', 0, 32);
  return (Object.keys(patterns) as Name[]).find((name) => patterns[name].test(start));
}

export function imageFormat(head: Buffer): keyof typeof SIGNATURES | undefined {
  return firstMatch(SIGNATURES, head);
}

/** What a file that stands in an image's place may be. */
export function foreignFormat(head: Buffer): string | undefined {
  return firstMatch(FOREIGN_SIGNATURES, head);
}
