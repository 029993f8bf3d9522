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
export function listed(items: readonly string[], most = 8, show = (item: string) => item): string {
  const more = items.length > most ? ` and ${grouped(items.length - most)} more` : '';
  return items.slice(0, most).map(show).join(', ') + more;
}

/** Quotes `word` for a POSIX shell if necessary, for the flags that messages suggest. */
export function shellWord(word: string): string {
  return /^[\w./=@,-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** Cuts a text to at most `most` characters, the last of which is then an ellipsis. */
export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(2)}%`;
}

export function size(bytes: number): string {
  const step = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** step).toFixed(step === 0 ? 0 : 1)} ${['B', 'kB', 'MB', 'GB', 'TB'][step]}`;
}

export function shapeText(shape: readonly (number | null)[]): string {
  return `[${shape.map((length) => length ?? 'null').join(', ')}]`;
}

export const PHASES = {
  read: 'Reading',
  transform: 'Transforming',
  shuffle: 'Shuffling',
  write: 'Writing',
  verify: 'Checking',
};
