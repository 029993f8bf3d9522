// DuckDB renames columns whose names differ only in case, and widens float16. Names and dtypes
// therefore come from the file's own schema, whose leaves are in the same order as DuckDB's.
import type { RowGroup, SchemaElement, SchemaTree } from 'hyparquet';
import { parquetMetadataAsync, parquetSchema } from 'hyparquet/src/metadata.js';
import type { FileBytes } from '../../system/file-bytes.js';

export interface Leaf {
  name: string;
  element: SchemaElement;
  /** How many lists enclose the leaf. */
  rank: number;
}

function leavesOf({ element, children }: SchemaTree, name: string, above = 0): Leaf[] {
  const annotation = element.logical_type?.type ?? element.converted_type;
  const [only] = children;
  const rank = above + Number(element.repetition_type === 'REPEATED');
  if (!only) return [{ name, element, rank }];
  const fields = (parent: SchemaTree[], lists = rank): Leaf[] =>
    parent.flatMap((child) => leavesOf(child, `${name}/${child.element.name}`, lists));
  if (annotation === 'MAP' || annotation === 'MAP_KEY_VALUE')
    return fields(only.children, rank + 1);
  if (annotation !== 'LIST') return fields(children);
  // The repeated group only wraps the element, except in the legacy layouts of the Parquet
  // specification, where it is the element.
  const wraps = only.children.length === 1 && !/^array$|_tuple$/.test(only.element.name);
  return wraps ? leavesOf(only.children[0]!, name, rank + 1) : leavesOf(only, name, rank);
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
  return {
    columns: tree.children.map((column) => leavesOf(column, column.element.name)),
    keySets: keySetsIn(tree),
    // Some writers leave the file's own count at 0.
    rows: metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0),
    groups: metadata.row_groups,
    notes: new Map(metadata.key_value_metadata?.map(({ key, value }) => [key, value])),
  };
}
