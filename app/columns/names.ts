/** Whether `name` is the column `parent`, or a field somewhere inside it. */
export function isWithin(name: string, parent: string): boolean {
  return name === parent || name.startsWith(`${parent}/`);
}

/** Whether a `columns` setting keeps the column `name`. */
export function isSelected(name: string, columns: readonly string[] | undefined): boolean {
  return columns?.some((selected) => isWithin(name, selected)) ?? true;
}

/** The items of `all` that a `columns` setting keeps, in the setting's order. */
export function selectColumns<Named extends { name: string }>(
  all: readonly Named[],
  columns: readonly string[] | undefined,
): Named[] {
  return all
    .map((item) => ({ item, place: columns?.findIndex((name) => isWithin(item.name, name)) ?? 0 }))
    .filter(({ place }) => place >= 0)
    .toSorted((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/** The name of a column that a step makes, under that step's setting `into`. */
export function prefixed(into: string | undefined, name: string): string {
  return into === undefined ? name : `${into}_${name}`;
}
