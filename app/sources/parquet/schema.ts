// DuckDB renames columns whose names differ only in case, and widens float16. Names and dtypes
// therefore come from the file's own schema, whose leaves are in the same order as DuckDB's.
import type { RowGroup, SchemaElement, SchemaTree } from 'hyparquet';
import { parquetMetadataAsync, parquetSchema } from 'hyparquet/src/metadata.js';
import type { FileBytes } from '../../system/file-bytes.js';

/** What the groups around a column say of its entries, each of which has a definition level. */
interface Nesting {
  /** For each enclosing list, outermost first: the level from which it has an item. */
  itemLevels: number[];
  /** The level of a value that is not null. */
  valueLevel: number;
  /** The groups are only lists, maps and structs. */
  hasPlainParents: boolean;
}

export interface Leaf extends Nesting {
  name: string;
  element: SchemaElement;
  /** Its place among the columns of a row group. */
  index: number;
  /** How many lists enclose the leaf. */
  rank: number;
}

const TOP: Nesting = { itemLevels: [], valueLevel: 0, hasPlainParents: true };

function within(above: Nesting, { repetition_type: repetition }: SchemaElement): Nesting {
  const valueLevel = above.valueLevel + Number(repetition !== 'REQUIRED');
  const itemLevels = [...above.itemLevels, ...(repetition === 'REPEATED' ? [valueLevel] : [])];
  return { ...above, itemLevels, valueLevel };
}

function leavesOf(
  { element, children }: SchemaTree,
  name: string,
  above = TOP,
): Omit<Leaf, 'index'>[] {
  const annotation = element.logical_type?.type ?? element.converted_type;
  const [only] = children;
  const own = within(above, element);
  if (!only) return [{ ...own, name, element, rank: own.itemLevels.length }];
  const fields = (parent: SchemaTree[], nesting: Nesting): ReturnType<typeof leavesOf> =>
    parent.flatMap((child) => leavesOf(child, `${name}/${child.element.name}`, nesting));
  const isMap = annotation === 'MAP' || annotation === 'MAP_KEY_VALUE';
  if (!isMap && annotation !== 'LIST')
    return fields(children, { ...own, hasPlainParents: own.hasPlainParents && !annotation });
  own.hasPlainParents &&= children.length === 1 && only.element.repetition_type === 'REPEATED';
  if (isMap) return fields(only.children, within(own, only.element));
  // The repeated group only wraps the element, except in the legacy layouts of the Parquet
  // specification, where it is the element.
  const wraps = only.children.length === 1 && !/^array$|_tuple$/.test(only.element.name);
  return wraps
    ? leavesOf(only.children[0]!, name, within(own, only.element))
    : leavesOf(only, name, own);
}

function keySetsIn({ element, children }: SchemaTree): string[] {
  const isMap = (element.logical_type?.type ?? element.converted_type) === 'MAP';
  const own = isMap && children[0]?.children.length === 1 ? [element.name] : [];
  return [...own, ...children.flatMap(keySetsIn)];
}

export interface ParquetSchema {
  /** The leaves of each top-level column. */
  columns: Leaf[][];
  /** The names of the maps that have no values. */
  keySets: string[];
  rows: number;
  groups: RowGroup[];
  /** The texts that the file's writer left, by their keys. */
  notes: Map<string, string | undefined>;
}

export async function readSchema(bytes: FileBytes): Promise<ParquetSchema> {
  const metadata = await parquetMetadataAsync({
    byteLength: bytes.sizeBytes,
    slice: async (start, end = bytes.sizeBytes) =>
      new Uint8Array(await bytes.read(start, end - start)).buffer,
  });
  const tree = parquetSchema(metadata);
  let index = 0;
  return {
    columns: tree.children.map((column) =>
      leavesOf(column, column.element.name).map((leaf) => ({ ...leaf, index: index++ })),
    ),
    keySets: keySetsIn(tree),
    // Some writers leave the file's own count at 0.
    rows: metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0),
    groups: metadata.row_groups,
    notes: new Map(metadata.key_value_metadata?.map(({ key, value }) => [key, value])),
  };
}
