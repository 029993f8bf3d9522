// Text for a terminal.

/** `text` with its control characters spelt out, so that data cannot steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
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
