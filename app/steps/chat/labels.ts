// Turns the characters that are trained on into the labels of the tokens.
import type { Encoding } from 'tokenizers';
import { IGNORED_LABEL } from '../../base/conventions.js';
import type { Span } from '../tokens/answers.js';

/** The tokenizer counts code points, where JavaScript counts two units for some. */
function inCodePoints(text: string, spans: readonly Span[]): readonly Span[] {
  if (!/[\ud800-\udbff]/.test(text)) return spans;
  let [unit, points] = [0, 0];
  const pointAt = (index: number): number => {
    for (; unit < index; unit++) if ((text.charCodeAt(unit) & 0xfc00) !== 0xdc00) points++;
    return points;
  };
  return spans.map(({ start, end }) => ({ start: pointAt(start), end: pointAt(end) }));
}

/** The first token that reaches past `place`. A tokenizer may give white space to no token. */
function tokenAt(encoding: Encoding, place: number, count: number): number {
  const holding = encoding.charToToken(place);
  if (holding !== null) return holding;
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (encoding.tokenToChars(middle)![1] <= place) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A token is trained on if it holds any character of a span, since the model must write it to get
 * that character. `isAdded` tells the tokens that are matched whole, such as a turn's header.
 */
export function labelsOf(
  ids: Int32Array,
  text: string,
  spans: readonly Span[],
  encoding: Encoding,
  isAdded: (id: number) => boolean,
): Int32Array {
  const labels = new Int32Array(ids.length).fill(IGNORED_LABEL);
  for (const [at, { start, end }] of inCodePoints(text, spans).entries()) {
    if (start === end) continue;
    let first = tokenAt(encoding, start, ids.length);
    // A header's token may swallow the white space after it, and is still no part of the answer.
    if (isAdded(ids[first]!) && /\s/.test(text[spans[at]!.start]!))
      first += Number(encoding.tokenToChars(first)![0] < start);
    const last =
      spans[at]!.end === text.length ? ids.length : tokenAt(encoding, end - 1, ids.length);
    labels.set(ids.subarray(first, last + 1), first);
  }
  return labels;
}
