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

/** The leaves of each top-level column, the number of rows, and the row groups. */
export async function readSchema(
  bytes: FileBytes,
): Promise<{ columns: Leaf[][]; rows: number; groups: RowGroup[] }> {
  const metadata = await parquetMetadataAsync({
    byteLength: bytes.sizeBytes,
    slice: async (start, end = bytes.sizeBytes) =>
      new Uint8Array(await bytes.read(start, end - start)).buffer,
  });
  return {
    columns: parquetSchema(metadata).children.map((column) =>
      leavesOf(column, column.element.name),
    ),
    rows: Number(metadata.num_rows),
    groups: metadata.row_groups,
  };
}
