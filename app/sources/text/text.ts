// Plain text, one example a line. Lines end at a line feed or, in a file that has none, at a
// carriage return.
import { isUtf8 } from 'node:buffer';
import { CHUNK_BYTES } from '../../base/limits.js';
import { textValues } from '../../columns/builder.js';
import { numbersFrom } from '../../columns/origin.js';
import { lineEnding, textStart } from '../../system/file-bytes.js';
import type { RowFault } from '../../system/native.js';
import type { SourceKind } from '../source.js';
import { chunkWithFaults } from '../typed-chunk.js';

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

export const text: SourceKind = {
  formats: ['text'],
  detect: (head) => !head.includes(0),
  async *read({ bytes, config, job }) {
    if (config.format === undefined)
      job.notice(
        `${bytes.path} was read as plain text, one example a line. --format names another reading.`,
        'plain text',
      );
    const ending = lineEnding(bytes.head);
    for (let { position, line } = textStart(bytes.head); position < bytes.sizeBytes;) {
      const block = await bytes.readWhole({ position, line }, CHUNK_BYTES, (read, last) => {
        const end = last ? read.length : read.lastIndexOf(ending) + 1;
        return end > 0 ? read.subarray(0, end) : undefined;
      });
      const lines = splitLines(block, ending);
      const empty = lines.findIndex((own) => own.length === 0);
      if (empty >= 0)
        job.notice(
          `${bytes.path} line ${line + empty} is empty. Each empty line is an example too.`,
          'empty line',
        );
      const faults = (isUtf8(block) ? [] : lines).flatMap((own, row): RowFault | [] =>
        isUtf8(own) ? [] : { kind: 'encoding', row, found: '', expected: '' },
      );
      const values = textValues('string', lines);
      const column = { name: 'text', dtype: 'string' as const, levels: [], values };
      const origin = { file: bytes.path, lines: numbersFrom(line, lines.length) };
      line += lines.length;
      yield chunkWithFaults([column], faults, origin, (position += block.length));
    }
  },
};
