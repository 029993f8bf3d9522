// Reads a dict of columns by following all its lists at once, and joining their items into rows.
import { CHUNK_BYTES } from '../../base/limits.js';
import { quoted } from '../../base/wording.js';
import { numbersFrom } from '../../columns/origin.js';
import { IntList } from '../../columns/values.js';
import type { FileBytes } from '../../system/file-bytes.js';
import { native } from '../../system/native.js';
import type { Chunk } from '../source.js';
import { itemBlocks, jsonError, memberBlocks, type Block } from './blocks.js';
import type { Member } from './layout.js';

class ColumnCursor {
  readonly key: string;
  /** The text that precedes this column's value in a row's JSON: `{"key":` or `,"key":`. */
  readonly label: Buffer;
  readonly #blocks: AsyncIterator<Block & { keys?: string[] }>;
  #block?: Block & { keys?: string[] };
  #item = 0;

  constructor(bytes: FileBytes, member: Member, first: boolean, blockBytes: number) {
    this.key = member.key;
    this.label = Buffer.from(`${first ? '{' : ','}${JSON.stringify(member.key)}:`);
    this.#blocks =
      member.opener === '['
        ? itemBlocks(bytes, member.start, ']', blockBytes)
        : memberBlocks(bytes, member.start, blockBytes);
  }

  get needsRefill(): boolean {
    return this.#item === (this.#block?.lines.length ?? 0);
  }

  async refill(): Promise<void> {
    this.#block = (await this.#blocks.next()).value as Block;
    this.#item = 0;
  }

  take(): { text: Buffer; line: number; index?: string } {
    const { text, spans, lines, keys } = this.#block!;
    const item = this.#item++;
    return {
      text: text.subarray(spans[item * 2], spans[item * 2 + 1]),
      line: lines[item]!,
      index: keys?.[item],
    };
  }
}

const ROW_END = Buffer.from('}');

export async function* columnChunks(bytes: FileBytes, members: Member[]): AsyncGenerator<Chunk> {
  const blockBytes = Math.max(2 ** 12, Math.floor(CHUNK_BYTES / members.length));
  const cursors = members.map(
    (member, at) => new ColumnCursor(bytes, member, at === 0, blockBytes),
  );
  const total = members[0]!.items;
  for (let done = 0; done < total;) {
    const parts: Buffer[] = [];
    const spans = new IntList();
    const lines: number[] = [];
    const firstRow = done;
    for (let size = 0; size < CHUNK_BYTES && done < total; done++) {
      spans.push(size);
      let rowIndex: string | undefined;
      for (const cursor of cursors) {
        while (cursor.needsRefill) await cursor.refill();
        const { text, line, index } = cursor.take();
        if (index !== (rowIndex ??= index)) {
          const problem = `${quoted(cursor.key)} has index ${index} where the first column has ${rowIndex}`;
          throw jsonError(bytes, { position: 0, line }, problem);
        }
        parts.push(cursor.label, text);
        lines.push(line);
        size += cursor.label.length + text.length;
      }
      parts.push(ROW_END);
      spans.push(++size);
    }
    const text = Buffer.concat(parts);
    const rows = done - firstRow;
    yield {
      rows,
      origin: {
        file: bytes.path,
        lines: new Float64Array(rows).map((_, row) => lines[row * cursors.length]!),
        numbers: numbersFrom(firstRow + 1, rows),
      },
      readBytes: Math.round((bytes.sizeBytes * done) / total),
      parse: (options) => native().parseJsonRows(text, options, spans.toArray(), []),
      lineOf: ({ row, column }) =>
        lines[
          row * cursors.length +
            Math.max(
              0,
              cursors.findIndex(({ key }) => key === column),
            )
        ],
    };
  }
}
