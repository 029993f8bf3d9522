// FASTA: each record is a line that starts with ">", and then its letters on any number of lines.
import { isUtf8 } from 'node:buffer';
import { DataError } from '../../base/errors.js';
import { CHUNK_BYTES } from '../../base/limits.js';
import { textValues } from '../../columns/builder.js';
import { LATEST_EDITION } from '../../config/values.js';
import { countLines, lineEnding, textStart } from '../../system/file-bytes.js';
import type { RowFault } from '../../system/native.js';
import type { Chunk, Reading, SourceKind } from '../source.js';
import { chunkWithFaults } from '../typed-chunk.js';

export const FASTA_NAME = /\.(fasta|fas?|f[anf][an]|mpfa)(\.gz)?$/i;

const COLUMNS = ['id', 'description', 'sequence'];
/** Blank lines, and the comments of the format's first version. */
const PREAMBLE = /^(?:[ \t]*(?:;.*)?[\r\n]+)*/;

/** The text is latin1, so `\s` would also match a byte inside a UTF-8 character. */
function fieldsOf(record: string): [id: string, description: string, letters: string] {
  const [heading, id, description] = /^>[ \t]*([^ \t\r\n]*)[ \t]*(.*)/.exec(record)!;
  const letters = record.slice(heading.length).replace(/^;.*|[ \t\r\n]+/gm, '');
  return [id!, description!.replace(/(?<![ \t])[ \t]+$/, ''), letters];
}

function faultOf(record: string, letters: string, row: number): RowFault[] {
  if (!isUtf8(Buffer.from(record, 'latin1')))
    return [{ kind: 'encoding', row, found: '', expected: '' }];
  const stray = /[^A-Za-z*.?-].{0,20}/.exec(letters)?.[0];
  if (stray === undefined) return [];
  return [{ kind: 'letters', row, found: Buffer.from(stray, 'latin1').toString(), expected: '' }];
}

async function* read({ bytes }: Reading): AsyncGenerator<Chunk> {
  const ending = lineEnding(bytes.head);
  const boundary = `${String.fromCharCode(ending)}>`;
  let { position, line } = textStart(bytes.head);
  const preamble = PREAMBLE.exec(bytes.head.toString('latin1', position))![0].length;
  line += countLines(bytes.head, position, (position += preamble), ending);
  if (position < bytes.sizeBytes && bytes.head[position] !== 0x3e)
    throw new DataError(
      `${bytes.path} line ${line}: FASTA starts with a line such as ">name". Add one, or name another --format.`,
    );
  while (position < bytes.sizeBytes) {
    const block = await bytes.readWhole({ position, line }, CHUNK_BYTES, (text, last) => {
      const end = last ? text.length : text.lastIndexOf(boundary) + 1;
      return end > 0 ? text.subarray(0, end) : undefined;
    });
    const records = block.toString('latin1').split(new RegExp(`(?<=${boundary[0]})(?=>)`));
    const lines = new Float64Array(records.length);
    for (let row = 0, start = 0; row < records.length; row++) {
      lines[row] = line;
      line += countLines(block, start, (start += records[row]!.length), ending);
    }
    const fields = records.map(fieldsOf);
    const columns = COLUMNS.map((name, field) => {
      const texts = fields.map((own) => Buffer.from(own[field]!, 'latin1'));
      return { name, dtype: 'string' as const, levels: [], values: textValues('string', texts) };
    });
    const faults = records.flatMap((record, row) => faultOf(record, fields[row]![2], row));
    position += block.length;
    bytes.release(block);
    yield chunkWithFaults(columns, faults, { file: bytes.path, lines }, position);
  }
}

export const fasta: SourceKind = {
  formats: ['fasta'],
  detect(head, path, edition = LATEST_EDITION) {
    if (edition === 1) return false;
    const text = head.toString('latin1', textStart(head).position, 2 ** 14).replace(PREAMBLE, '');
    if (FASTA_NAME.test(path) || !text.startsWith('>')) return FASTA_NAME.test(path);
    // Quoted mail starts with ">" too, but its other lines have several words.
    const bodies = text.split(/[\r\n]+/).filter((own) => /^[^>;]/.test(own));
    return bodies.length > 0 && bodies.every((own) => /^[A-Za-z*.-]*[ \t]*$/.test(own));
  },
  read,
};
