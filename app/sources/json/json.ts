import { numbersFrom } from '../../columns/origin.js';
import { JSON_FORMATS } from '../../config/values.js';
import { countLines, textStart } from '../../system/file-bytes.js';
import { native } from '../../system/native.js';
import type { Chunk, Reading, SourceKind } from '../source.js';
import { isSpace, itemBlocks, lineBlocks, memberBlocks, type Block } from './blocks.js';
import { columnChunks } from './columns.js';
import { findLayout } from './layout.js';

const TRIAL_ROWS = 200;

/**
 * The column names for rows that are tuples, or none for rows that are lists. They are tuples if
 * that reading gives the first rows fewer faults, so a wrong guess causes an error and not a silent
 * misreading.
 */
async function chooseTupleKeys({ file, config, job }: Reading, block: Block): Promise<string[]> {
  const { text } = block;
  const spans = block.spans.subarray(0, TRIAL_ROWS * 2);
  if (config.format === 'json-lists' || text[spans[0]!] !== '['.charCodeAt(0)) return [];
  // The commonest number of items, so that an odd first row is the one that is blamed.
  const sizes = Array.from({ length: spans.length / 2 }, (_, row) => {
    const items = text.subarray(spans[row * 2]! + 1, spans[row * 2 + 1]);
    return native().splitJsonItems(items, false).lines.length;
  });
  const rowsOf = (size: number): number => sizes.filter((own) => own === size).length;
  const usual = sizes.reduce((best, size) => (rowsOf(size) > rowsOf(best) ? size : best));
  const keys = Array.from({ length: usual }, (_, index) => `column${index}`);
  if (config.format === 'json-tuples') return keys;

  const faults = async (tupleKeys: string[]): Promise<number> =>
    (await native().parseJsonRows(text, { hints: [] }, spans, tupleKeys)).faults.length;
  const asLists = await faults([]);
  const tuples = keys.length > 1 && asLists > 0 && (await faults(keys)) < asLists;
  job.notice(
    tuples
      ? `${file.path}: each row was read as a tuple of ${keys.length} columns, as its items are unlike.`
      : `${file.path}: each row was read as one list, column0. --format json-tuples makes its items columns.`,
    `tuples ${tuples}`,
  );
  return tuples ? keys : [];
}

async function* read(reading: Reading): AsyncGenerator<Chunk> {
  const { bytes } = reading;
  const layout = await findLayout(reading);
  if (layout.kind === 'columns') {
    yield* columnChunks(bytes, layout.members);
    return;
  }
  const blocks = {
    lines: () => lineBlocks(bytes, layout.start),
    documents: () => itemBlocks(bytes, layout.start),
    array: () => itemBlocks(bytes, layout.start, ']'),
    members: () => memberBlocks(bytes, layout.start),
  }[layout.kind]();

  let tupleKeys = layout.kind === 'array' ? layout.names : undefined;
  let done = 0;
  for await (const block of blocks) {
    const { text, spans, lines } = block;
    if (lines.length === 0) continue;
    const keys = (tupleKeys ??= await chooseTupleKeys(reading, block));
    const numbers = layout.kind === 'lines' ? undefined : numbersFrom(done + 1, lines.length);
    done += lines.length;
    yield {
      rows: lines.length,
      origin: { file: bytes.path, lines, numbers },
      readBytes: block.next.position,
      parse: (options) => native().parseJsonRows(text, options, spans, keys),
      lineOf: ({ row, offsetBytes = 0 }) =>
        lines[row]! +
        countLines(text.subarray(0, spans[row * 2 + 1]), spans[row * 2]!, offsetBytes),
      freshValues: true,
      release: () => bytes.release(text),
    };
  }
}

/** Whether the first line is a single JSON list, which a CSV reader would split at its commas. */
function startsWithListLine(head: Buffer): boolean {
  const line = head.subarray(textStart(head).position, head.indexOf(10) + 1 || head.length);
  const { consumed, lines } = native().splitJsonItems(line, true);
  return (
    /^\[.*,/.test(line.toString('latin1')) &&
    lines.length === 1 &&
    line.subarray(consumed).every(isSpace)
  );
}

export const json: SourceKind = {
  formats: JSON_FORMATS,
  detect(head, path) {
    const start = head.toString('latin1', textStart(head).position, 4096);
    if (/\.[ct]sv$/i.test(path))
      return /^\s*(\[\s*)?\{\s*"/.test(start) || startsWithListLine(head);
    return /^\s*[[{]/.test(start) || /\.(jsonl|ndjson)$/i.test(path);
  },
  read,
};
