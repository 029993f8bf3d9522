/** Whether `name` is the column `parent`, or a field somewhere inside it. */
export function isWithin(name: string, parent: string): boolean {
  return name === parent || name.startsWith(`${parent}/`);
}

/** Whether a `columns` setting keeps the column `name`. */
export function isSelected(name: string, columns: readonly string[] | undefined): boolean {
  return columns?.some((selected) => isWithin(name, selected)) ?? true;
}
