// One leaf column of one row group. Its pages go to the addon, which decodes them into rows.
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { ColumnMetaData } from 'hyparquet';
import { isText, sizeBytes } from '../../columns/dtype.js';
import type { FileBytes } from '../../system/file-bytes.js';
import { native, type ParsedColumn } from '../../system/native.js';
import { castValues } from '../../values/cast.js';
import { freeArray } from '../../values/free.js';
import { typeOfLeaf, type LeafType } from './leaf-types.js';
import {
  bytesOfColumn,
  checkPage,
  HEADER_BYTES,
  readPageHeader,
  type PageHeader,
} from './page-header.js';
import type { Leaf } from './schema.js';

const LEAST_READ_BYTES = 2 ** 18;
const MOST_PAGE_BYTES = 2 ** 28;

/** The codecs that the addon does not know. `size` is that of the result. */
export const DECOMPRESSORS: Record<string, (bytes: Buffer, size: number) => Promise<Uint8Array>> = {
  GZIP: (bytes, size) => promisify(gunzip)(bytes, { maxOutputLength: size + 1 }),
  ZSTD: async (bytes) => (await import('fzstd')).decompress(bytes),
};

/** As `ParquetPage` in native/src/parquet-column.h has them. */
function fieldsOf(page: PageHeader, isSnappy: boolean): number[] {
  const { kind, encoding, count, start, end, repetitionBytes, definitionBytes } = page;
  const compression = [page.sizeBytes, Number(isSnappy && page.isCompressed)];
  return [kind, encoding, count, start, end, ...compression, repetitionBytes, definitionBytes];
}

/** Its methods throw if a page is damaged, or is of a kind that the addon does not read. */
export class ColumnReader {
  /** What is decoded and not yet taken. */
  held = { rows: 0, sizeBytes: 0 };
  readonly #bytes: FileBytes;
  readonly #leaf: Leaf;
  readonly #type: LeafType;
  readonly #widthBytes: number;
  readonly #codec: string;
  readonly #decoder: object;
  /** The part of the file that is still to be read, and the size of its first page if that is known. */
  #position: number;
  readonly #end: number;
  #nextPageBytes = 0;
  /** The pages that are read and not yet decoded, and the bytes that they lie in. */
  #pages: PageHeader[] = [];
  #block: Buffer = Buffer.alloc(0);

  constructor(bytes: FileBytes, leaf: Leaf, column: ColumnMetaData) {
    this.#bytes = bytes;
    this.#leaf = leaf;
    this.#type = typeOfLeaf(leaf)!;
    this.#codec = column.codec;
    [this.#position, this.#end] = bytesOfColumn(column);
    const { storedAs } = this.#type;
    this.#widthBytes = isText(storedAs) ? 0 : sizeBytes(storedAs);
    this.#decoder = native().openParquetColumn({
      widthBytes: this.#widthBytes,
      isUtf8: storedAs === 'string',
      itemLevels: Uint8Array.from(leaf.itemLevels),
      valueLevel: leaf.valueLevel,
    });
  }

  get isDecoded(): boolean {
    return this.#pages.length === 0 && this.#position >= this.#end;
  }

  /** A list may go on in the next page, so the last row is not known to be whole until the end. */
  get wholeRows(): number {
    return Math.max(0, this.held.rows - Number(this.#leaf.rank > 0 && !this.isDecoded));
  }

  /** Decodes pages until it holds a whole row and this many bytes, or there are no more. */
  async fill(wantedBytes: number): Promise<void> {
    while (!this.isDecoded && (this.wholeRows === 0 || this.held.sizeBytes < wantedBytes)) {
      if (this.#pages.length === 0) await this.#readPages();
      let left = Math.max(wantedBytes - this.held.sizeBytes, 1);
      const last = this.#pages.findIndex(
        (page) => (left -= Math.max(page.sizeBytes, page.count * (this.#widthBytes || 16))) <= 0,
      );
      await this.#decode(this.#pages.splice(0, last < 0 ? Infinity : last + 1));
      if (this.#pages.length === 0) freeArray(this.#block);
    }
  }

  take(rows: number): ParsedColumn {
    const { levels, valid, left, ...stored } = native().takeParquetRows(this.#decoder, rows);
    const { dtype, storedAs } = this.#type;
    this.held = left;
    const values = castValues({ dtype: storedAs, ...stored }, dtype);
    return { name: this.#leaf.name, dtype, levels, valid, values };
  }

  close(): void {
    native().closeParquetColumn(this.#decoder);
  }

  /** Reads some whole pages, or else learns how large the next one is. */
  async #readPages(): Promise<void> {
    const left = this.#end - this.#position;
    const size = Math.min(left, Math.max(this.#nextPageBytes + HEADER_BYTES, LEAST_READ_BYTES));
    const block = (this.#block = await this.#bytes.read(this.#position, size));
    if (block.length < size) throw new Error('a column ends after the file does');
    let at = 0;
    this.#nextPageBytes = 0;
    while (size === left ? at < size : at + HEADER_BYTES <= size) {
      const page = readPageHeader(block, at);
      if (page.end > left || Math.max(page.end - at, page.sizeBytes) > MOST_PAGE_BYTES)
        throw new Error('a page is too large');
      if (page.end > size) {
        this.#nextPageBytes = page.end - at;
        break;
      }
      const [repetitions, definitions] = page.hasRuns;
      if ((this.#leaf.rank > 0 && !repetitions) || (this.#leaf.valueLevel > 0 && !definitions))
        throw new Error('a page has bit-packed levels');
      checkPage(page, block.subarray(page.start, page.end), this.#position + at);
      this.#pages.push(page);
      at = page.end;
    }
    this.#position += at;
  }

  async #decode(pages: readonly PageHeader[]): Promise<void> {
    const add = async (bytes: Uint8Array, own: readonly PageHeader[]): Promise<void> => {
      const fields = own.flatMap((page) => fieldsOf(page, this.#codec === 'SNAPPY'));
      this.held = await native().addParquetPages(this.#decoder, bytes, Int32Array.from(fields));
    };
    const decompress = DECOMPRESSORS[this.#codec];
    if (!decompress) {
      await add(this.#block, pages);
      return;
    }
    for (const page of pages) {
      const valuesAt = page.start + page.repetitionBytes + page.definitionBytes;
      const stored = this.#block.subarray(valuesAt, page.end);
      const content = Buffer.concat([
        this.#block.subarray(page.start, valuesAt),
        page.isCompressed && stored.length > 0 ? await decompress(stored, page.sizeBytes) : stored,
      ]);
      await add(content, [{ ...page, start: 0, end: content.length }]);
      freeArray(content);
    }
  }
}
