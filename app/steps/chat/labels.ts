// Turns the characters that are trained on into the labels of the tokens.
import type { Encoding } from 'tokenizers';
import { IGNORED_LABEL } from '../../base/conventions.js';
import { countLeading } from '../../base/lists.js';
import type { Span } from '../tokens/answers.js';
import type { Part } from '../tokens/word-cache.js';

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
  return countLeading(count, (token) => encoding.tokenToChars(token)![1] <= place);
}

/**
 * A token is trained on if it holds any character of a span, since the model must write it to get
 * that character. `isAdded` tells the tokens that are matched whole, such as a turn's header.
 */
function labelsOfPart(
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

/** The ids of a text's parts, and their labels: -100 outside the spans, which rise. */
export function idsAndLabels(
  parts: readonly Part[],
  spans: readonly Span[],
  isAdded: (id: number) => boolean,
): { ids: Int32Array; labels: Int32Array } {
  const ids = new Int32Array(parts.reduce((count, part) => count + part.ids.length, 0));
  const labels = new Int32Array(ids.length);
  let [at, next] = [0, 0];
  for (const { start, text, ids: own, encoding } of parts) {
    while (next < spans.length && spans[next]!.end <= start) next++;
    if (text === undefined) {
      const isTrained = next < spans.length && spans[next]!.start <= start;
      for (let token = 0; token < own.length; token++, at++) {
        ids[at] = own[token]!;
        labels[at] = isTrained ? own[token]! : IGNORED_LABEL;
      }
      continue;
    }
    const inside = spans
      .filter((span) => span.end > start && span.start < start + text.length)
      .map((span) => ({
        start: Math.max(0, span.start - start),
        end: Math.min(text.length, span.end - start),
      }));
    ids.set(own, at);
    labels.set(
      labelsOfPart(ids.subarray(at, at + own.length), text, inside, encoding!, isAdded),
      at,
    );
    at += own.length;
  }
  return { ids, labels };
}
