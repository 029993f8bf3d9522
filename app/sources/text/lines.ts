// The lines of a text file. They end at a line feed or, in a file that has none, at a carriage return.
import { isUtf8 } from 'node:buffer';
import type { Column } from '../../columns/batch.js';
import { textValues } from '../../columns/builder.js';
import { lineEnding, textStart, type FileBytes } from '../../system/file-bytes.js';
import type { RowFault } from '../../system/native.js';

export interface LineBlock {
  lines: Buffer[];
  /** The number of the first, from 1. */
  line: number;
  /** Where the block ends in the file. */
  end: number;
}

function splitLines(block: Buffer, ending: number): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < block.length;) {
    const next = block.indexOf(ending, start) + 1;
    const end =
      next === 0 ? block.length : next - (block[next - 2] === 13 && next - 2 >= start ? 2 : 1);
    lines.push(block.subarray(start, end));
    start = next || block.length;
  }
  return lines;
}

export async function* lineBlocks(bytes: FileBytes): AsyncGenerator<LineBlock> {
  const ending = lineEnding(bytes.head);
  for (let { position, line } = textStart(bytes.head); position < bytes.sizeBytes;) {
    const block = await bytes.readLines({ position, line }, ending);
    const lines = splitLines(block, ending);
    yield { lines, line, end: (position += block.length) };
    line += lines.length;
  }
}

/** A column of these texts, and a fault for each that is not UTF-8. */
export function textsAsColumn(
  name: string,
  texts: readonly Uint8Array[],
): { column: Column; faults: RowFault[] } {
  const values = textValues('string', texts);
  // Two broken texts may be whole once they are joined, but then the second starts inside a character.
  const areSound = isUtf8(values.data) && texts.every((text) => (text[0]! & 0xc0) !== 0x80);
  const faults = (areSound ? [] : texts).flatMap((text, row): RowFault | [] =>
    isUtf8(text) ? [] : { kind: 'encoding', row, found: '', expected: '' },
  );
  return { column: { name, dtype: 'string', levels: [], values }, faults };
}
