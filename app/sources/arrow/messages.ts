// Finds the messages of an Arrow stream or file, without holding it in memory.
import { DataError } from '../../base/errors.js';
import type { FileBytes } from '../../system/file-bytes.js';
import type { Reading } from '../source.js';

const FILE_MAGIC = 'ARROW1';
const [SCHEMA, RECORD_BATCH] = [1, 3];
const MAX_MESSAGE_BYTES = 2 ** 31;
const BLOCK_BYTES = 24;

export interface Message {
  bytes: Uint8Array;
  /** The others are the schema and the dictionaries, which come before the batches that use them. */
  isBatch: boolean;
  /** Its offset in the file. */
  start: number;
}

/** Where the fields of a flatbuffer's root table are, by their numbers. 0 means absent. */
function rootFields(buffer: Buffer): (field: number) => number {
  const table = buffer.readInt32LE(0);
  const vtable = table - buffer.readInt32LE(table);
  return (field) => {
    const slot = 4 + 2 * field;
    const offset = slot < buffer.readInt16LE(vtable) ? buffer.readInt16LE(vtable + slot) : 0;
    return offset && table + offset;
  };
}

/** The message at `start`, or the number of bytes in the mark that ends a stream. */
async function messageAt(file: FileBytes, start: number, end: number): Promise<Message | number> {
  const prefix = await file.read(start, 8);
  const prefixBytes = prefix.readInt32LE(0) === -1 ? 8 : 4;
  const headerBytes = prefix.readInt32LE(prefixBytes - 4);
  if (headerBytes === 0) return prefixBytes;
  const header = await file.read(start + prefixBytes, headerBytes);
  const fieldAt = rootFields(header);
  const bodyBytes = fieldAt(3) && Number(header.readBigInt64LE(fieldAt(3)));
  const size = prefixBytes + headerBytes + bodyBytes;
  if (bodyBytes < 0 || start + size > end) throw new Error('a message runs past its end');
  if (size > MAX_MESSAGE_BYTES)
    throw new DataError(
      `${file.path} has a record batch over the limit of 2 GiB. Write it in smaller batches.`,
    );
  const isBatch = fieldAt(1) > 0 && header[fieldAt(1)] === RECORD_BATCH;
  return { bytes: new Uint8Array(await file.read(start, size)), isBatch, start };
}

/** A schema message whose content is the schema in a file's footer. */
function schemaMessage(footer: Buffer): Uint8Array {
  const fieldAt = rootFields(footer);
  const [vtable, table, copy] = [4, 16, 32];
  const header = Buffer.alloc(copy + Math.ceil(footer.length / 8) * 8);
  header.writeInt32LE(table, 0);
  // The sizes of the vtable and the table, and the places of the version, the type and the content.
  for (const [at, value] of [10, 12, 8, 10, 4].entries())
    header.writeInt16LE(value, vtable + 2 * at);
  header.writeInt32LE(table - vtable, table);
  header.writeInt32LE(copy + fieldAt(1) + footer.readInt32LE(fieldAt(1)) - (table + 4), table + 4);
  header.writeInt16LE(fieldAt(0) && footer.readInt16LE(fieldAt(0)), table + 8);
  header[table + 10] = SCHEMA;
  footer.copy(header, copy);
  const prefix = Buffer.from(Int32Array.of(-1, header.length).buffer);
  return new Uint8Array(Buffer.concat([prefix, header]));
}

/** Only the footer is a sure guide to a file. Polars, for one, writes no valid stream before it. */
async function* fileMessages(file: FileBytes): AsyncGenerator<Message> {
  const tail = await file.read(Math.max(0, file.sizeBytes - 10), 10);
  const end = file.sizeBytes - 10 - tail.readInt32LE(0);
  if (tail.toString('latin1', 4) !== FILE_MAGIC || end < 0) throw new Error('it has no footer');
  const footer = await file.read(end, tail.readInt32LE(0));
  yield { bytes: schemaMessage(footer), isBatch: false, start: end };
  const [dictionaries, batches] = [2, 3].map(rootFields(footer));
  for (const field of [dictionaries!, batches!].filter(Boolean)) {
    const blocks = field + footer.readInt32LE(field);
    for (let block = 0; block < footer.readInt32LE(blocks); block++) {
      const start = Number(footer.readBigInt64LE(blocks + 4 + block * BLOCK_BYTES));
      const message = start >= 0 && start < end ? await messageAt(file, start, end) : 0;
      if (typeof message === 'number' || message.isBatch !== (field === batches))
        throw new Error('its footer lists a message that is not there');
      yield message;
    }
  }
}

async function* streamMessages({ bytes: file, job }: Reading): AsyncGenerator<Message> {
  for (let start = 0; start < file.sizeBytes;) {
    const message = await messageAt(file, start, file.sizeBytes);
    if (typeof message === 'number') {
      if (start + message < file.sizeBytes) throw new Error('other data follows its end');
      return;
    }
    yield message;
    start += message.bytes.length;
  }
  job.notice(
    `${file.path} lacks the mark that ends an Arrow stream, so it may have been cut short.`,
  );
}

export function messagesOf(reading: Reading): AsyncGenerator<Message> {
  const isFile = reading.bytes.head.toString('latin1', 0, 6) === FILE_MAGIC;
  return isFile ? fileMessages(reading.bytes) : streamMessages(reading);
}
