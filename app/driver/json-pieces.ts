import { randomUUID } from 'node:crypto';

const ITEMS_IN_PIECE = 2 ** 14;

function isLongList(value: unknown): value is string[] {
  return Array.isArray(value) && value.length > ITEMS_IN_PIECE && typeof value[0] === 'string';
}

/** Indented JSON, in which a long list of strings comes in several pieces and is never one text. */
export function* jsonPieces(value: unknown): Generator<string> {
  const lists: string[][] = [];
  // It stands for each long list, and no other value can be taken for it.
  const standIn = randomUUID();
  const text = JSON.stringify(
    value,
    (_, own: unknown) => (isLongList(own) ? (lists.push(own), standIn) : own),
    2,
  );
  const parts = text.split(`"${standIn}"`);
  for (const [at, part] of parts.entries()) {
    yield part;
    const list = lists[at];
    if (!list) continue;
    for (let start = 0; start < list.length; start += ITEMS_IN_PIECE) {
      const piece = JSON.stringify(list.slice(start, start + ITEMS_IN_PIECE), undefined, 1);
      yield (start > 0 ? ',' : '[') + piece.slice(1, -2);
    }
    yield '\n]';
  }
  yield '\n';
}
