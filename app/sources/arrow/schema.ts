// What an Arrow schema states of its columns. Parquet files carry such a schema too.
import { tableFromIPC, Type, type DataType, type Field, type Schema } from '@uwdata/flechette';
import type { TimeUnit, Traits } from '../../columns/traits.js';
import type { TensorLayout } from './tensors.js';

const SCALES = ['seconds', 'milliseconds', 'microseconds', 'nanoseconds'] as const;
const LISTS = new Set<number>([
  Type.List,
  Type.LargeList,
  Type.FixedSizeList,
  Type.Map,
  Type.ListView,
  Type.LargeListView,
]);

export interface Leaf {
  name: string;
  type: DataType;
  /** Present if its innermost lists are flattened tensors. */
  tensor?: TensorLayout;
}

export function timeUnitOf(type: DataType): TimeUnit | undefined {
  switch (type.typeId) {
    case Type.Date:
      return type.unit === 0 ? 'days since 1970' : 'milliseconds since 1970';
    case Type.Time:
      return `${SCALES[type.unit]} since midnight`;
    case Type.Timestamp:
      return `${SCALES[type.unit]} since 1970`;
    case Type.Duration:
      return SCALES[type.unit];
    case Type.Dictionary:
      return timeUnitOf(type.dictionary);
    default:
      return undefined;
  }
}

/** The field of a list's items, or undefined for another type. */
export function itemOf(type: DataType): Field | undefined {
  return LISTS.has(type.typeId) && 'children' in type ? type.children[0] : undefined;
}

/** The columns that a field flattens to. */
export function leavesOf({ type, metadata }: Field, name: string): Leaf[] {
  if (type.typeId === Type.Struct)
    return type.children.flatMap((child) => leavesOf(child, `${name}/${child.name}`));
  const item = itemOf(type);
  if (!item) return [{ name, type }];
  if (metadata?.get('ARROW:extension:name') !== 'arrow.fixed_shape_tensor')
    return leavesOf(item, name);
  const tensor = JSON.parse(metadata.get('ARROW:extension:metadata')!) as TensorLayout;
  return [{ name, type: item.type, tensor }];
}

export function decodeSchema(message: Uint8Array): Schema {
  return tableFromIPC(new Uint8Array(message)).schema;
}

export function leavesIn({ fields }: Schema): Leaf[] {
  return fields.flatMap((field) => leavesOf(field, field.name));
}

function classNamesUnder(feature: unknown, name: string): [string, Traits][] {
  if (Array.isArray(feature)) return classNamesUnder(feature[0], name);
  if (typeof feature !== 'object' || feature === null) return [];
  const { _type: type, names, feature: item } = feature as Record<string, unknown>;
  if (type === 'ClassLabel' && Array.isArray(names))
    return [[name, { classNames: names.map(String) }]];
  if (typeof type === 'string') return classNamesUnder(item, name);
  return Object.entries(feature).flatMap(([key, child]) =>
    classNamesUnder(child, name ? `${name}/${key}` : key),
  );
}

/** The names of the `ClassLabel` columns, from the JSON that Hugging Face datasets puts in a file. */
export function classNamesIn(huggingFace = '{}'): [string, Traits][] {
  const { info } = JSON.parse(huggingFace) as { info?: { features?: unknown } };
  return classNamesUnder(info?.features, '');
}
