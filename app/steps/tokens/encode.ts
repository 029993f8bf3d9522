// Puts text through a tokenizer, and makes columns of the ids.
import type { Encoding, Tokenizer } from 'tokenizers';
import type { Column } from '../../columns/batch.js';
import type { Dtype } from '../../columns/dtype.js';
import { valuesOf } from '../../columns/values.js';
import { inOrder } from '../../system/in-order.js';
import { tuning } from '../../system/tuning.js';

/** The text in one call of the tokenizer, in characters. */
const CALL_CHARACTERS = 2 ** 18;
/** The tokenizer has its own threads. They go on with the next call while a result is read. */
const CALLS_AT_ONCE = 2;

function* callsOf<Item extends { text: string }>(items: Iterable<Item>): Generator<Item[]> {
  let [call, characters]: [Item[], number] = [[], 0];
  for (const item of items) {
    call.push(item);
    // Each text counts for a few more, so that many empty ones also fill a call.
    if ((characters += item.text.length + 16) < CALL_CHARACTERS) continue;
    yield call;
    [call, characters] = [[], 0];
  }
  if (call.length > 0) yield call;
}

/** Encodes each item's text without special tokens, and calls `use` for the items in order. */
export async function encodeEach<Item extends { text: string }>(
  tokenizer: Tokenizer,
  items: Iterable<Item>,
  use: (item: Item, encoding: Encoding) => void,
): Promise<void> {
  const results = inOrder(callsOf(items), CALLS_AT_ONCE, async (call) => {
    const texts = call.map(({ text }) => text);
    return { call, encodings: await tokenizer.encodeBatch(texts, { addSpecialTokens: false }) };
  });
  for await (const { call, encodings } of results) {
    for (const [at, item] of call.entries()) use(item, encodings[at]!);
    // Only the collector frees an encoding, which holds a string for each token. Freed late, they
    // leave the heap in fragments, and the tokenizer runs a fifth slower.
    encodings.length = 0;
    tuning.collectGarbage?.('minor');
  }
}

/** The special tokens that a tokenizer puts before and after one text. */
export async function specialEnds(
  tokenizer: Tokenizer,
): Promise<[opening: number[], closing: number[]]> {
  const probe = await tokenizer.encode('a');
  const [ids, special] = [probe.getIds(), probe.getSpecialTokensMask()];
  return [ids.slice(0, special.indexOf(0)), ids.slice(special.lastIndexOf(0) + 1)];
}

/** A column of lists, from the parts of each row. A row without parts is null. */
export function idColumn(
  name: string,
  rows: readonly (readonly ArrayLike<number>[] | undefined)[],
  dtype: Dtype = 'int64',
): Column {
  const offsets = new Int32Array(rows.length + 1);
  for (const [row, parts = []] of rows.entries())
    offsets[row + 1] = parts.reduce((end, part) => end + part.length, offsets[row]!);
  const ids = new Int32Array(offsets.at(-1)!);
  let end = 0;
  for (const parts of rows)
    for (const part of parts ?? []) ids.set(part, (end += part.length) - part.length);
  const valid = rows.includes(undefined)
    ? Uint8Array.from(rows, (parts) => Number(parts !== undefined))
    : undefined;
  return { name, dtype, levels: [{ offsets, valid }], values: valuesOf('int32', ids) };
}
