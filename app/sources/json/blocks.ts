// Cuts a JSON file of any size into blocks of unparsed values.
import { DataError } from '../../base/errors.js';
import { CHUNK_BYTES } from '../../base/limits.js';
import { numbersAfter } from '../../columns/origin.js';
import {
  countLines,
  lineEnding,
  type FileBytes,
  type TextPosition,
} from '../../system/file-bytes.js';
import { native } from '../../system/native.js';

export interface Block {
  text: Buffer;
  /** The start and end of each value in `text`. */
  spans: Int32Array;
  lines: Float64Array;
  next: TextPosition;
}

export function isSpace(byte: number | undefined): boolean {
  return byte === 32 || byte === 10 || byte === 13 || byte === 9;
}

export function jsonError(bytes: FileBytes, { line }: TextPosition, problem: string): DataError {
  return new DataError(
    `${bytes.path} line ${line}: ${problem}. Correct the file or export it again; ` +
      'if it has one row a line, --format jsonl with --bad-rows skip reads the sound ones.',
    { fixes: [{ label: 'Read the sound lines', change: { format: 'jsonl', badRows: 'skip' } }] },
  );
}

/** The next character that is not white space, or '' at the end, and where it stands. */
export async function peekJson(
  bytes: FileBytes,
  from: TextPosition,
): Promise<TextPosition & { character: string }> {
  return bytes.readWhole(from, 256, (text, last) => {
    const found = text.findIndex((byte) => !isSpace(byte));
    if (found < 0 && !last) return undefined;
    const at = found < 0 ? text.length : found;
    const line = from.line + countLines(text, 0, at);
    return { position: from.position + at, line, character: text.toString('latin1', at, at + 1) };
  });
}

export function past({ position, line }: TextPosition): TextPosition {
  return { position: position + 1, line };
}

/** A value for each line that is not blank. */
export async function* lineBlocks(bytes: FileBytes, from: TextPosition): AsyncGenerator<Block> {
  const ending = lineEnding(bytes.head);
  for (let next = from; next.position < bytes.sizeBytes;) {
    const text = await bytes.readLines(next, ending);
    const found = native().splitLines(text, ending);
    const lines = numbersAfter(next.line, found.lines);
    next = { position: next.position + text.length, line: next.line + found.count };
    yield { text, spans: found.spans, lines, next };
  }
}

/**
 * Yields the items of the array or object that opens at `from` and ends with `closer`. Without
 * `closer`, yields the concatenated documents from `from` to the end of the file.
 */
export async function* itemBlocks(
  bytes: FileBytes,
  from: TextPosition,
  closer?: string,
  blockBytes = CHUNK_BYTES,
): AsyncGenerator<Block> {
  for (let next = closer ? past(from) : from; ;) {
    const start = next;
    const { text, items } = await bytes.readWhole(start, blockBytes, (read, last) => {
      const found = native().splitJsonItems(read, !closer);
      return found.consumed > 0 || last ? { text: read, items: found } : undefined;
    });
    next = { position: start.position + items.consumed, line: start.line + items.consumedLines };
    if (items.consumed === 0) {
      const rest = await peekJson(bytes, next);
      if (!closer && rest.character === '') return;
      throw jsonError(
        bytes,
        rest,
        'the JSON is cut short, or a bracket from here on is not closed',
      );
    }
    if (items.closer && items.closer !== closer) {
      throw jsonError(bytes, next, `this ${items.closer} closes nothing`);
    }
    yield { text, spans: items.spans, lines: numbersAfter(start.line, items.lines), next };
    if (items.closer) return;
  }
}

/** The key at the start of an object's member, and where its value starts. */
export function splitMember(member: Buffer): { key: string; valueStart: number } | undefined {
  const match = /^("(?:[^"\\]|\\.)*")\s*:\s*(?=\S)/.exec(member.toString('latin1', 0, 2 ** 12));
  if (!match) return undefined;
  try {
    const key = JSON.parse(member.toString('utf8', 0, match[1]!.length)) as string;
    return { key, valueStart: match[0].length };
  } catch {
    return undefined;
  }
}

/** The values of the object that opens at `from`, with their keys beside them. */
export async function* memberBlocks(
  bytes: FileBytes,
  from: TextPosition,
  blockBytes?: number,
): AsyncGenerator<Block & { keys: string[] }> {
  for await (const block of itemBlocks(bytes, from, '}', blockBytes)) {
    const keys = Array.from(block.lines, (line, item) => {
      const member = splitMember(
        block.text.subarray(block.spans[item * 2], block.spans[item * 2 + 1]),
      );
      if (!member) throw jsonError(bytes, { position: 0, line }, 'a quoted key is missing');
      block.spans[item * 2]! += member.valueStart;
      return member.key;
    });
    yield { ...block, keys };
  }
}
