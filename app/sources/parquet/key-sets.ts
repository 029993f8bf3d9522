// Parquet allows a map that has keys and no values. DuckDB refuses any file with one, but reads the
// same bytes as a list of the keys. So it is given a copy whose footer calls those maps lists.
import { CHUNK_BYTES } from '../../base/limits.js';
import { FileBytes } from '../../system/file-bytes.js';

/**
 * In Thrift's compact form, what follows a group's name: one child, the converted type MAP, perhaps
 * a field id, and perhaps the logical type MAP.
 */
// oxlint-disable-next-line no-control-regex
const MAP_ANNOTATION = /^\x15\x02\x15\x02(?:\x35[\x80-\xff]*[\0-\x7f])?([\x1c\x4c]\x2c)?/;
const [CONVERTED_LIST, LOGICAL_LIST] = [0x06, 0x3c];

/** `names` are those of the maps. The caller closes the copy. */
export async function withMapsAsLists(
  bytes: FileBytes,
  names: readonly string[],
): Promise<FileBytes> {
  const start = bytes.sizeBytes - 8 - (await bytes.read(bytes.sizeBytes - 8, 4)).readUInt32LE();
  const footer = Buffer.from(await bytes.read(start, bytes.sizeBytes - start));
  for (const name of names.map((own) => Buffer.from(own))) {
    const field = Buffer.concat([Buffer.of(name.length), name]);
    for (let at = 0; (at = footer.indexOf(field, at)) >= 0;) {
      at += field.length;
      const [annotation, logical] =
        MAP_ANNOTATION.exec(footer.toString('latin1', at, at + 16)) ?? [];
      if (annotation) footer[at + 3] = CONVERTED_LIST;
      if (logical) footer[at + annotation!.length - 1] = LOGICAL_LIST;
    }
  }
  async function* pieces(): AsyncGenerator<Buffer> {
    for (let position = 0; position < start; position += CHUNK_BYTES)
      yield await bytes.read(position, Math.min(CHUNK_BYTES, start - position));
    yield footer;
  }
  return FileBytes.holding(bytes.path, pieces());
}
