// The columns' names as steps change them. No row is needed for that, so a wrong name fails early.
import { listed, quoted } from '../base/wording.js';
import { isWithin } from '../columns/names.js';

export interface DeclaredColumn {
  name: string;
  /** The first column whose values it still holds. It is absent where a step made the values. */
  source?: string;
  /** Its values are the source's, but on other axes or in other rows. */
  isReshaped?: boolean;
}

/** Whether no step has made or reshaped the column's values. It may have been renamed. */
export function isUnchanged(column: DeclaredColumn): column is DeclaredColumn & { source: string } {
  return column.source !== undefined && !column.isReshaped;
}

export function noSuchColumn(name: string, names: readonly string[]): string {
  return `there is no column ${quoted(name)}. The columns are ${listed(names.map(quoted), 30)}.`;
}

function globPattern(glob: string): RegExp {
  const parts = glob.split('*').map((part) => part.replace(/[^\w]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, 's');
}

export class ColumnNames {
  columns: DeclaredColumn[];
  /** The columns whose values a step has asked for, by the names that they had then. */
  readonly namesRead = new Set<string>();
  /** The names that a step has asked for, and that no column had. */
  readonly namesMissed = new Set<string>();
  /** Throws for a name that is wrong. Without it the list may be partial, and nothing is wrong. */
  refuse?: (problem: string) => never;
  /** A step has added columns that only its rows will show, so any name may be right. */
  isOpen = false;

  constructor(names: Iterable<string>, refuse?: ColumnNames['refuse']) {
    this.columns = [...names].map((name) => ({ name, source: name }));
    this.refuse = refuse;
  }

  get names(): string[] {
    return this.columns.map(({ name }) => name);
  }

  /** The columns that a list stands for. An item is a name, a struct, `first..last` or a `*` pattern. */
  match(list: readonly string[]): string[] {
    const { names } = this;
    const known = new Set(names);
    const matches = list.flatMap((item) => {
      const found = known.has(item) ? [item] : this.#expand(item, names);
      if (found.length === 0) this.#refuseUnknown(item);
      return found;
    });
    return [...new Set(matches)];
  }

  /** The step reads these columns' values, and leaves them as they are. */
  read(...names: string[]): void {
    const known = new Set(this.names);
    for (const name of names) {
      if (!known.has(name)) this.#refuseUnknown(name);
      this.namesRead.add(name);
    }
  }

  /** The same for a column or a struct that the step can do without. */
  readIfPresent(name: string): void {
    this.read(...this.names.filter((own) => isWithin(own, name)));
  }

  /** The step gives these columns' values other axes. */
  reshape(...names: string[]): void {
    this.read(...names);
    const reshaped = new Set(names);
    for (const column of this.columns) column.isReshaped ||= reshaped.has(column.name);
  }

  /** Marks just these columns as reshaped, for a step that finds in the rows which lists it cuts. */
  reshapeOnly(names: readonly string[]): void {
    const reshaped = new Set(names);
    for (const column of this.columns) column.isReshaped = reshaped.has(column.name);
  }

  /** The step makes new values from a column, under its name. */
  replace(name: string): void {
    this.exchange([name], [name]);
  }

  /** The same, where the fields of a struct may stand for the column, and then become one. */
  replaceStruct(name: string): void {
    this.merge(this.fieldsOf(name), name);
  }

  /** The column of this name or, where it is a struct, all its fields. */
  fieldsOf(name: string): string[] {
    const fields = this.names.filter((own) => isWithin(own, name));
    return fields.length === 0 || fields.includes(name) ? [name] : fields;
  }

  /** The step makes one column in the place of several. */
  merge(parts: readonly string[], name: string): void {
    this.exchange(parts, [name]);
  }

  /** The step makes several columns in the place of the first of `parts`, or else after all. */
  exchange(parts: readonly string[], made: readonly string[]): void {
    this.read(...parts);
    for (const name of made)
      if (!parts.includes(name) && this.names.includes(name)) this.#refuseClash(name);
    const givingWay = new Set([...parts, ...made]);
    const place = this.names.findIndex((name) => givingWay.has(name));
    this.columns = this.columns.filter(({ name }) => !givingWay.has(name));
    const columns = made.map((name) => ({ name }));
    this.columns.splice(place < 0 ? this.columns.length : place, 0, ...columns);
  }

  remove(name: string): void {
    this.columns = this.columns.filter((column) => column.name !== name);
  }

  /** The step makes a new column, after the others. */
  add(name: string): void {
    this.exchange([], [name]);
  }

  /** The step gives only these columns, in this order. */
  keepOnly(names: readonly string[]): void {
    const byName = new Map(this.columns.map((column) => [column.name, column]));
    this.columns = names.flatMap((name) => byName.get(name) ?? []);
  }

  /** All at once, so that two columns can swap names. A struct takes its fields along. */
  rename(renames: ReadonlyMap<string, string>): void {
    const { names } = this;
    for (const old of renames.keys()) {
      if (names.some((name) => isWithin(name, old))) continue;
      this.#refuseUnknown(old);
      this.columns.push({ name: old, source: old });
    }
    // The longest name wins, so that a field can be renamed apart from its struct.
    const olds = [...renames.keys()].toSorted((a, b) => b.length - a.length);
    const byName = new Map<string, DeclaredColumn>();
    for (const column of this.columns) {
      const old = olds.find((own) => isWithin(column.name, own));
      const name =
        old === undefined ? column.name : renames.get(old)! + column.name.slice(old.length);
      if (byName.has(name)) this.#refuseClash(name);
      if (old !== undefined || !byName.has(name)) byName.set(name, { ...column, name });
    }
    this.columns = [...byName.values()];
  }

  #expand(item: string, names: readonly string[]): string[] {
    const fields = names.filter((name) => isWithin(name, item));
    if (fields.length > 0) return fields;
    const ends = /^(.+?)\.\.(.+)$/s.exec(item)?.slice(1);
    if (!ends)
      return item.includes('*') ? names.filter((name) => globPattern(item).test(name)) : [];
    const [first, last] = ends.map((end) => names.indexOf(end)) as [number, number];
    if (first < 0 || last < 0) {
      this.#refuseUnknown(ends[first < 0 ? 0 : 1]!);
      return [...names];
    }
    if (last < first)
      this.refuse?.(`${quoted(ends[1]!)} comes before ${quoted(ends[0]!)}. Swap the range's ends.`);
    return names.slice(first, last + 1);
  }

  #refuseUnknown(name: string): void {
    this.namesMissed.add(name);
    if (!this.isOpen) this.refuse?.(noSuchColumn(name, this.names));
  }

  #refuseClash(name: string): void {
    this.refuse?.(
      `there would be two columns named ${quoted(name)}. Choose another name, or first leave the old column out with select.`,
    );
  }
}
