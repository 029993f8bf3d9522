// Reads an Arrow file or stream one message at a time. Flechette decodes each record batch.
import { CompressionType, setCompressionCodec, tableFromIPC, type Table } from '@uwdata/flechette';
import { decompress as unzstd } from 'fzstd';
import lz4 from 'lz4js';
import { DataError, HemlineError, reasonOf } from '../../base/errors.js';
import { CHUNK_BYTES } from '../../base/limits.js';
import { numbersFrom } from '../../columns/origin.js';
import type { Chunk, Reading } from '../source.js';
import { typedChunk } from '../typed-chunk.js';
import { readArrowColumns } from './columns.js';

const FILE_MAGIC = 'ARROW1';
const RECORD_BATCH = 3;
const MAX_MESSAGE_BYTES = 2 ** 31;

function encode(): never {
  throw new Error('Hemline does not write Arrow');
}
// Each decoder returns a new buffer that starts at offset 0, so it is aligned for any type.
setCompressionCodec(CompressionType.LZ4_FRAME, {
  encode,
  decode: (bytes, size) => Uint8Array.from(lz4.decompress(bytes, size)),
});
setCompressionCodec(CompressionType.ZSTD, {
  encode,
  decode: (bytes, size) => unzstd(bytes, new Uint8Array(size)),
});

/** Two fields of the flatbuffer that heads a message. */
function readHeader(header: Buffer): { type: number; bodyBytes: number } {
  const table = header.readInt32LE(0);
  const vtable = table - header.readInt32LE(table);
  const field = (slot: number): number =>
    slot < header.readInt16LE(vtable) ? header.readInt16LE(vtable + slot) : 0;
  return {
    type: field(6) && header[table + field(6)]!,
    bodyBytes: field(10) && Number(header.readBigInt64LE(table + field(10))),
  };
}

async function* tables({
  bytes,
  job,
}: Reading): AsyncGenerator<{ table: Table; start: number; end: number }> {
  const isFile = bytes.head.toString('latin1', 0, 6) === FILE_MAGIC;
  let end = bytes.sizeBytes;
  if (isFile) {
    const tail = await bytes.read(Math.max(0, end - 10), 10);
    if (tail.toString('latin1', 4) !== FILE_MAGIC) throw new Error('it has no footer');
    end -= 10 + tail.readInt32LE(0);
  }
  // The schema and the dictionaries, which every batch needs.
  const preamble: Uint8Array[] = [];
  for (let start = isFile ? 8 : 0; start < end;) {
    const prefix = await bytes.read(start, 8);
    const prefixBytes = prefix.readInt32LE(0) === -1 ? 8 : 4;
    const headerBytes = prefix.readInt32LE(prefixBytes - 4);
    if (headerBytes === 0) {
      if (!isFile && start + prefixBytes < end) throw new Error('other data follows its end');
      return;
    }
    const { type, bodyBytes } = readHeader(await bytes.read(start + prefixBytes, headerBytes));
    const size = prefixBytes + headerBytes + bodyBytes;
    if (bodyBytes < 0 || start + size > end) throw new Error('a message runs past its end');
    if (size > MAX_MESSAGE_BYTES)
      throw new DataError(
        `${bytes.path} has a record batch over the limit of 2 GiB. Write it in smaller batches.`,
      );
    const message = new Uint8Array(await bytes.read(start, size));
    if (type === RECORD_BATCH)
      yield {
        table: tableFromIPC([...preamble, message], { useBigInt: true }),
        start,
        end: start + size,
      };
    else preamble.push(message);
    start += size;
  }
  if (!isFile)
    job.notice(
      `${bytes.path} lacks the mark that ends an Arrow stream, so it may have been cut short.`,
    );
}

export async function* arrowChunks(reading: Reading): AsyncGenerator<Chunk> {
  const { path } = reading.file;
  let done = 0;
  try {
    for await (const { table, start, end } of tables(reading)) {
      const step = Math.ceil(table.numRows / Math.ceil((end - start) / (4 * CHUNK_BYTES)));
      for (let first = 0; first < table.numRows; first += step) {
        const rows = Math.min(step, table.numRows - first);
        const { columns, unwanted } = readArrowColumns(reading, table, [first, first + rows]);
        const origin = { file: path, numbers: numbersFrom(done + 1, rows) };
        done += rows;
        yield typedChunk(
          columns,
          rows,
          origin,
          start + ((end - start) * (first + rows)) / table.numRows,
          unwanted,
        );
      }
    }
  } catch (error) {
    if (error instanceof HemlineError || (error instanceof Error && 'syscall' in error))
      throw error;
    throw new DataError(
      `${path}${done > 0 ? ` after row ${done}` : ''}: this Arrow data is damaged or cut short (${reasonOf(error)}). Copy or export it again.`,
    );
  }
}
