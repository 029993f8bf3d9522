// Plain text, one example a line.
import { numbersFrom } from '../../columns/origin.js';
import type { SourceKind } from '../source.js';
import { chunkWithFaults } from '../typed-chunk.js';
import { lineBlocks, textsAsColumn } from './lines.js';

export const text: SourceKind = {
  formats: ['text'],
  detect: (head) => !head.includes(0),
  async *read({ bytes, config, job }) {
    if (config.format === undefined)
      job.notice(
        `${bytes.path} was read as plain text, one example a line. --format names another reading.`,
        'plain text',
      );
    for await (const { lines, line, end } of lineBlocks(bytes)) {
      const empty = lines.findIndex((own) => own.length === 0);
      if (empty >= 0)
        job.notice(
          `${bytes.path} line ${line + empty} is empty. Each empty line is an example too.`,
          'empty line',
        );
      const { column, faults } = textsAsColumn('text', lines);
      const origin = { file: bytes.path, lines: numbersFrom(line, lines.length) };
      yield chunkWithFaults([column], faults, origin, end);
    }
  },
};
