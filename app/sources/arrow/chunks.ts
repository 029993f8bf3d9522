// Reads an Arrow file or stream one record batch at a time. Flechette decodes each.
import { CompressionType, setCompressionCodec, tableFromIPC, type Schema } from '@uwdata/flechette';
import { decompress as unzstd } from 'fzstd';
import { decompressFrameSync } from 'lz4-napi';
import { DataError, HemlineError, messageOf, reasonOf } from '../../base/errors.js';
import { CHUNK_BYTES } from '../../base/limits.js';
import { numbersFrom } from '../../columns/origin.js';
import type { Traits } from '../../columns/traits.js';
import type { Chunk, Reading } from '../source.js';
import { typedChunk } from '../typed-chunk.js';
import { readArrowColumns } from './columns.js';
import { messagesOf } from './messages.js';
import { classNamesIn, leavesIn, timeUnitOf } from './schema.js';

function encode(): never {
  throw new Error('Hemline does not write Arrow');
}
// Each decoder returns a new buffer that starts at offset 0, so it is aligned for any type.
setCompressionCodec(CompressionType.LZ4_FRAME, {
  encode,
  decode(bytes, size) {
    const data = decompressFrameSync(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    if (data.length !== size) throw new Error('a compressed buffer is not of its stated size');
    return new Uint8Array(data);
  },
});
setCompressionCodec(CompressionType.ZSTD, {
  encode,
  decode: (bytes, size) => unzstd(bytes, new Uint8Array(size)),
});

function traitsIn(schema: Schema): Map<string, Traits> {
  const units = leavesIn(schema).flatMap(({ name, type }): [string, Traits][] => {
    const timeUnit = timeUnitOf(type);
    return timeUnit ? [[name, { timeUnit }]] : [];
  });
  return new Map([...units, ...classNamesIn(schema.metadata?.get('huggingface'))]);
}

export async function* arrowChunks(reading: Reading): AsyncGenerator<Chunk> {
  const { path } = reading.file;
  // The schema and the dictionaries, which every batch needs.
  const preamble: Uint8Array[] = [];
  let traits: Map<string, Traits> | undefined;
  let done = 0;
  try {
    for await (const { bytes, isBatch, start } of messagesOf(reading)) {
      if (!isBatch) {
        preamble.push(bytes);
        continue;
      }
      const table = tableFromIPC([...preamble, bytes], { useBigInt: true });
      traits ??= traitsIn(table.schema);
      const step = Math.ceil(table.numRows / Math.ceil(bytes.length / (4 * CHUNK_BYTES)));
      for (let first = 0; first < table.numRows; first += step) {
        const rows = Math.min(step, table.numRows - first);
        const { columns, unwanted } = readArrowColumns(reading, table, [first, first + rows]);
        const origin = { file: path, numbers: numbersFrom(done + 1, rows) };
        const readBytes = start + (bytes.length * (first + rows)) / table.numRows;
        done += rows;
        yield { ...typedChunk(columns, rows, origin, readBytes, unwanted), traits };
      }
    }
  } catch (error) {
    if (error instanceof HemlineError || (error instanceof Error && 'syscall' in error))
      throw error;
    // Polars has such integers, although Arrow's specification does not.
    if (/\b128\b.* must be one of/.test(messageOf(error)))
      throw new DataError(
        `${path} has a column of 128-bit integers, which no tensor holds. Cast it or drop it before you export.`,
      );
    throw new DataError(
      `${path}${done > 0 ? ` after row ${done}` : ''}: this Arrow data is damaged or cut short (${reasonOf(error)}). Copy or export it again.`,
    );
  }
}
