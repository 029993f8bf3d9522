// CoNLL: a word with its tags on each line, and a blank line after each sentence.
import { isUtf8 } from 'node:buffer';
import { DataError } from '../../base/errors.js';
import { MAX_ROW_BYTES } from '../../base/limits.js';
import { counted } from '../../base/wording.js';
import type { Column } from '../../columns/batch.js';
import { valuesOf } from '../../columns/values.js';
import { runningSums } from '../../columns/vectors.js';
import { LATEST_EDITION } from '../../config/values.js';
import type { RowFault } from '../../system/native.js';
import type { Chunk, Reading, SourceKind } from '../source.js';
import { lineBlocks } from '../text/lines.js';
import { chunkWithFaults } from '../typed-chunk.js';
import {
  DOCUMENT_START,
  fieldsOf,
  isBlank,
  isComment,
  looksLikeConll,
  NO_WORD_ID,
  sampleOf,
  type ConllLayout,
} from './layout.js';

export const CONLL_NAME = /\.(conll\w*|iob2?|bio|bmes|bioes)(\.txt)?(\.gz)?$/i;
/** A file without blank lines would be one sentence, of any length. */
const MOST_WORDS = MAX_ROW_BYTES / 256;

interface Sentence {
  line: number;
  /** The fields of each word, as latin1, with a character for each byte. */
  words: string[][];
  fault?: Omit<RowFault, 'row'> & { line: number };
}

function columnOf(
  name: string,
  field: number,
  sentences: readonly Sentence[],
  areNumbers: boolean,
): Column {
  const levels = [
    { offsets: runningSums(Int32Array.from(sentences, ({ words }) => words.length)) },
  ];
  const texts = sentences.flatMap(({ words }) => words.map((fields) => fields[field]!));
  if (areNumbers) {
    const valid = Uint8Array.from(texts, (text) => Number(text !== '_'));
    const values = valuesOf('int32', Int32Array.from(texts, Number));
    return { name, dtype: 'int64', levels, values, valid: valid.includes(0) ? valid : undefined };
  }
  const offsets = runningSums(Int32Array.from(texts, ({ length }) => length));
  const data = Buffer.from(texts.join(''), 'latin1');
  return {
    name,
    dtype: 'string',
    levels,
    values: { dtype: 'string', length: texts.length, data, offsets },
  };
}

function namesOf({ file, config }: Reading, { names }: ConllLayout): ConllLayout['names'] {
  if (!config.names || config.names.length === names.length) return config.names ?? names;
  throw new DataError(
    `${file.path} has ${counted(names.length, 'field')} a line, but --names gives ${config.names.length}. Name each one.`,
  );
}

function faultOf(
  bytes: Buffer,
  fields: string[],
  layout: ConllLayout,
): Omit<RowFault, 'row'> | undefined {
  const { names, isUniversal } = layout;
  if (!isUtf8(bytes)) return { kind: 'encoding', found: '', expected: '' };
  if (fields.length !== names.length)
    return { kind: 'fields', found: String(fields.length), expected: String(names.length) };
  const head = fields[names.indexOf('head')];
  if (!isUniversal || /^(\d{1,9}|_)$/.test(head!)) return undefined;
  return { kind: 'misfit', column: 'head', found: head!.slice(0, 60), expected: 'int64' };
}

async function* read(reading: Reading): AsyncGenerator<Chunk> {
  const { bytes, job } = reading;
  const { layout } = sampleOf(bytes.head);
  const names = namesOf(reading, layout);
  let open: Sentence | undefined;
  for await (const { lines, line: firstLine, end } of lineBlocks(bytes)) {
    const sentences: Sentence[] = [];
    const close = (): void => {
      if (open) sentences.push(open);
      open = undefined;
    };
    for (const [at, own] of lines.entries()) {
      const [text, line] = [own.toString('latin1'), firstLine + at];
      const fields = fieldsOf(text, layout.hasTabs);
      if (isBlank(text)) close();
      else if (text.startsWith(DOCUMENT_START)) {
        close();
        job.notice(
          `${bytes.path} line ${line}: lines of ${DOCUMENT_START} only mark documents, and are left out.`,
          DOCUMENT_START,
        );
      } else if (layout.isUniversal && NO_WORD_ID.test(fields[0]!))
        job.notice(
          `${bytes.path} line ${line}: lines with ids such as ${fields[0]} are contractions or empty nodes. They are left out, and the words themselves are read.`,
          'no word',
        );
      else if (open || !isComment(text, layout)) {
        open ??= { line, words: [] };
        const fault = faultOf(own, fields, layout);
        if (fault) open.fault ??= { ...fault, line };
        else if (open.words.push(fields) > MOST_WORDS)
          throw new DataError(
            `${bytes.path} line ${open.line}: this sentence is over the limit of ${counted(MOST_WORDS, 'word')}. Put a blank line after each sentence.`,
          );
      }
    }
    if (end === bytes.sizeBytes) close();
    if (sentences.length === 0) continue;
    const columns = names.flatMap((name, field) =>
      name === undefined ? [] : columnOf(name, field, sentences, layout.names[field] === 'head'),
    );
    const faults = sentences.flatMap(({ fault }, row) => (fault ? { ...fault, row } : []));
    const origin = { file: bytes.path, lines: Float64Array.from(sentences, ({ line }) => line) };
    yield {
      ...chunkWithFaults(columns, faults, origin, end),
      lineOf: ({ row }) => sentences[row]!.fault?.line,
    };
  }
}

export const conll: SourceKind = {
  formats: ['conll'],
  detect: (head, path, edition = LATEST_EDITION) =>
    edition > 1 &&
    !head.includes(0) &&
    (CONLL_NAME.test(path) || (!/\.(csv|jsonl?|ndjson)$/i.test(path) && looksLikeConll(head))),
  read,
};
