// Some files are read through a temporary copy: gzipped text as plain text, other encodings as
// UTF-8, and Python as JSON.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, DataError, messageOf } from '../base/errors.js';
import { CHUNK_BYTES, MAX_ROW_BYTES } from '../base/limits.js';
import { countLines, FileBytes, textStart } from '../system/file-bytes.js';
import { json } from './json/json.js';
import { literalKind, NotALiteral, PythonToJson } from './json/python-literal.js';
import type { Chunk, Reading, SourceKind } from './source.js';

/** Reads `copy` in place of the file, with progress in the file's own bytes, and closes it. */
export async function* readCopy(
  reading: Reading,
  copy: FileBytes,
  read: SourceKind['read'],
): AsyncGenerator<Chunk> {
  try {
    for await (const chunk of copy.sizeBytes > 0 ? read({ ...reading, bytes: copy }) : [])
      yield { ...chunk, readBytes: (chunk.readBytes / copy.sizeBytes) * reading.bytes.sizeBytes };
  } finally {
    copy.close();
  }
}

export function decoded(
  { bytes, job }: Pick<Reading, 'bytes' | 'job'>,
  encoding: string,
): Promise<FileBytes> {
  async function* pieces(): AsyncGenerator<Buffer> {
    const decoder = new TextDecoder(encoding, { fatal: true });
    for (let position = 0, line = 1; position < bytes.sizeBytes; position += CHUNK_BYTES) {
      job.checkStop();
      const piece = await bytes.read(position, CHUNK_BYTES);
      let text: Buffer;
      try {
        text = Buffer.from(decoder.decode(piece, { stream: true }));
        if (position + CHUNK_BYTES >= bytes.sizeBytes) decoder.decode();
      } catch {
        // A lenient decoder marks the place, which the error does not tell.
        const [before] = new TextDecoder(encoding).decode(piece).slice(1).split('\ufffd', 1);
        throw new DataError(
          `${bytes.path} line ${line + before!.split('\n').length - 1}: this is not ${encoding} text. Correct it, or name another --encoding.`,
        );
      }
      line += countLines(text, 0, text.length);
      yield text;
    }
  }
  return FileBytes.holding(bytes.path, pieces());
}

export function isGzip(head: Buffer): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

export function gunzipped({ bytes, job }: Pick<Reading, 'bytes' | 'job'>): Promise<FileBytes> {
  async function* pieces(): AsyncGenerator<Buffer> {
    const gunzip = createGunzip({ chunkSize: 2 ** 18 });
    const damaged = (cause: string): DataError =>
      new DataError(
        `${bytes.path}: the compressed data is damaged or cut short (${cause}). Copy or pack it again.`,
      );
    try {
      for await (const piece of pipeline(createReadStream(bytes.path), gunzip, () => undefined)) {
        job.checkStop();
        yield piece as Buffer;
      }
    } catch (error) {
      throw codeOf(error)?.startsWith('Z_') ? damaged(messageOf(error)) : error;
    }
    if (gunzip.bytesWritten < bytes.sizeBytes) throw damaged('other data follows it');
  }
  return FileBytes.holding(bytes.path, pieces());
}

async function* asJson({ bytes, job }: Reading): AsyncGenerator<Buffer> {
  if (bytes.sizeBytes > MAX_ROW_BYTES)
    throw new DataError(
      `${bytes.path} is over the limit of 256 MiB for a Python literal. Save the data as JSON Lines, as the manual's recipes do.`,
    );
  const translator = new PythonToJson();
  try {
    for (
      let { position } = textStart(bytes.head);
      position < bytes.sizeBytes;
      position += CHUNK_BYTES
    ) {
      job.checkStop();
      const piece = (await bytes.read(position, CHUNK_BYTES)).toString('latin1');
      yield Buffer.from(
        translator.push(piece, position + CHUNK_BYTES >= bytes.sizeBytes),
        'latin1',
      );
    }
  } catch (error) {
    if (!(error instanceof NotALiteral)) throw error;
    throw new DataError(
      `${bytes.path} line ${error.line}: ${error.message}. Save the data again as the manual's recipes do ` +
        'or, if this is plain text, pass --format text.',
      { fixes: [{ label: 'Read it as plain text', change: { format: 'text' } }] },
    );
  }
}

/** Whether the file starts as JSON or as a Python literal. Undefined if it is neither. */
export function literalAt(head: Buffer): ReturnType<typeof literalKind> {
  const most = 2 ** 16;
  return literalKind(head.toString('latin1', textStart(head).position, most), head.length < most);
}

export const python: SourceKind = {
  formats: ['python'],
  detect: (head, path) =>
    !/\.(jsonl?|ndjson|[ct]sv|tab)$/i.test(path) && literalAt(head) === 'python',
  async *read(reading) {
    const copy = await FileBytes.holding(reading.file.path, asJson(reading));
    const config = { ...reading.config, format: undefined };
    yield* readCopy({ ...reading, config }, copy, (own) => json.read(own));
  },
};
