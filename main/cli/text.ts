// Text for a terminal.

/** `text` with its control characters spelt out, so that data cannot steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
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

/** Lines of aligned columns. `align` has an l or an r for each. */
export function table(rows: readonly (readonly string[])[], align: string): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = Array.from(align, (_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) =>
        align[column] === 'r' ? cell.padStart(widths[column]!) : cell.padEnd(widths[column]!),
      )
      .join('  ')
      .trimEnd(),
  );
}
