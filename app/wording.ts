/** 1234567 as "1,234,567", without the start-up cost of Intl. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function quoted(name: string): string {
  return JSON.stringify(name);
}

/** The first few items, and how many more there are. */
export function listed(items: readonly string[], most = 8): string {
  const more = items.length > most ? ` and ${grouped(items.length - most)} more` : '';
  return items.slice(0, most).join(', ') + more;
}

/** `word` as a POSIX shell must be given it, for the flags that messages suggest. */
export function shellWord(word: string): string {
  return /^[\w./=@,-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
