// Reads the records of a TFRecord file, plain or compressed, and checks both checksums of each.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { constants, createUnzip, unzipSync } from 'node:zlib';
import { codeOf, DataError, messageOf } from '../base/errors.js';
import { CHUNK_BYTES } from '../base/limits.js';
import type { FileBytes } from '../system/file-bytes.js';
import { native } from '../system/native.js';

const FRAME_BYTES = 16;
const MAX_RECORD_BYTES = 2 ** 31 - 2 * FRAME_BYTES;

export interface RecordBlock {
  bytes: Buffer;
  /** The start and end of each payload. */
  spans: Int32Array;
  /** The number of the block's first record in the file, counting from 1. */
  firstRecord: number;
  readBytes: number;
}

export function startsWithFrame(head: Buffer): boolean {
  return head.length >= 12 && !native().splitFrames(head.subarray(0, 12)).damage;
}

export function isCompressed(head: Buffer): boolean {
  if (head.length < 2 || startsWithFrame(head)) return false;
  const magic = head.readUInt16BE(0);
  return magic === 0x1f8b || (head[0] === 0x78 && magic % 31 === 0);
}

/** The first decompressed bytes of a file, or undefined if it only looks compressed. */
export function unzipHead(head: Buffer): Buffer | undefined {
  try {
    return unzipSync(head.subarray(0, 2 ** 12), { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return undefined;
  }
}

interface Content {
  /** Reads `count` bytes, or fewer at the end. `position` must not decrease between calls. */
  read(position: number, count: number): Promise<Buffer>;
  readBytes(position: number): number;
  /** Why compressed data ended early, once it has. */
  failure?: string;
  close?(): void;
}

function unzipped(file: FileBytes): Content {
  const unzip = createUnzip({ chunkSize: 2 ** 18 });
  // A failure also destroys `unzip`, so it surfaces when `unzip` is read.
  pipeline(createReadStream(file.path), unzip, () => undefined);
  const pieces = unzip[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  let held = Buffer.alloc(0);
  let heldFrom = 0;
  const content: Content = {
    async read(position, count) {
      const parts: Buffer[] = [held.subarray(position - heldFrom)];
      try {
        for (let size = parts[0]!.length; size < count && !content.failure;) {
          const { value } = await pieces.next();
          if (!value) {
            if (unzip.bytesWritten < file.sizeBytes) content.failure = 'other data follows it';
            break;
          }
          parts.push(value);
          size += value.length;
        }
      } catch (error) {
        if (codeOf(error) !== 'ERR_STREAM_PREMATURE_CLOSE' && !codeOf(error)?.startsWith('Z_'))
          throw error;
        content.failure = messageOf(error);
      }
      held = Buffer.concat(parts);
      heldFrom = position;
      return held.subarray(0, count);
    },
    readBytes: () => unzip.bytesWritten,
    close: () => unzip.destroy(),
  };
  return content;
}

export async function* recordBlocks(file: FileBytes): AsyncGenerator<RecordBlock> {
  const compressed = isCompressed(file.head);
  const content: Content = compressed
    ? unzipped(file)
    : { read: (position, count) => file.read(position, count), readBytes: (position) => position };
  let position = 0;
  let record = 1;
  const damaged = (problem: string, remedy = 'Copy or write the file again.'): DataError =>
    new DataError(
      `${file.path} record ${record}, byte offset ${position}${compressed ? ' of the uncompressed data' : ''}: ` +
        `${problem}. ${remedy}`,
    );
  try {
    for (let size = CHUNK_BYTES; ;) {
      const bytes = await content.read(position, size);
      const { spans, consumed, nextPayloadBytes, damage } = native().splitFrames(bytes);
      position += consumed;
      if (consumed > 0)
        yield { bytes, spans, firstRecord: record, readBytes: content.readBytes(position) };
      record += spans.length / 2;
      if (damage) throw damaged(`the checksum of its ${damage} is wrong, so the file is damaged`);
      if (bytes.length < size) {
        if (content.failure)
          throw damaged(`the compressed data is damaged or cut short (${content.failure})`);
        if (consumed < bytes.length) throw damaged('the file ends in the middle of this record');
        return;
      }
      if (nextPayloadBytes > MAX_RECORD_BYTES) {
        throw damaged('this record is over the limit of 2 GiB', 'Divide it.');
      }
      size = Math.max(CHUNK_BYTES, nextPayloadBytes + FRAME_BYTES);
    }
  } finally {
    content.close?.();
  }
}
