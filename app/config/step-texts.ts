// How columns are spelt in the fields of a step's form.

export const EXPRESSION_KEYWORDS = ['and', 'or', 'not', 'in', 'is', 'null'];

export function nameInExpression(name: string): string {
  const isReserved = [...EXPRESSION_KEYWORDS, 'true', 'false'].includes(name.toLowerCase());
  const isWord = /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name);
  return isWord && !isReserved ? name : `\`${name.replaceAll('`', '``')}\``;
}

/** Items between commas. One is quoted where it would otherwise be read as something else. */
export function joinItems(items: readonly string[]): string {
  return items
    .map((item) => (/^$|^[\s"[{]|[,\n\r]|\s$/.test(item) ? JSON.stringify(item) : item))
    .join(', ');
}

export function splitItems(text: string): string[] {
  const items = text.matchAll(
    /("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-f]{4})*")(?=\s*(?:,|$))|[^,\s][^,]*/gu,
  );
  return Array.from(items, ([whole, inQuotes]) =>
    inQuotes ? (JSON.parse(inQuotes) as string) : whole.trim(),
  );
}
