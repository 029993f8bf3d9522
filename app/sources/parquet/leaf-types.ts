// The types of column whose stored values are the values themselves, so that the addon can read them.
import type { Dtype } from '../../columns/dtype.js';
import type { TimeUnit } from '../../columns/traits.js';
import type { Leaf } from './schema.js';

export interface LeafType {
  dtype: Dtype;
  /** Integers of under 32 bits are stored with 32. */
  storedAs: Dtype;
  timeUnit?: TimeUnit;
}

/** By the physical type and its annotation. */
const TYPES: Record<string, [dtype: Dtype, storedAs?: Dtype, timeUnit?: TimeUnit]> = {
  BOOLEAN: ['bool'],
  FLOAT: ['float32'],
  DOUBLE: ['float64'],
  BYTE_ARRAY: ['bytes'],
  'BYTE_ARRAY UTF8': ['string'],
  INT32: ['int32'],
  'INT32 INT_8': ['int8', 'int32'],
  'INT32 INT_16': ['int16', 'int32'],
  'INT32 INT_32': ['int32'],
  'INT32 UINT_8': ['uint8', 'int32'],
  'INT32 UINT_16': ['uint16', 'int32'],
  'INT32 UINT_32': ['uint32'],
  'INT32 DATE': ['int32', 'int32', 'days since 1970'],
  INT64: ['int64'],
  'INT64 INT_64': ['int64'],
  'INT64 UINT_64': ['uint64'],
  'INT64 TIMESTAMP_MICROS': ['int64', 'int64', 'microseconds since 1970'],
  'INT64 TIMESTAMP_NANOS': ['int64', 'int64', 'nanoseconds since 1970'],
};

/** A logical type is given the name of the older, converted type that means the same. */
function annotationOf({ element: { logical_type: logical, converted_type } }: Leaf): string {
  if (logical?.type === 'INTEGER') return `${logical.isSigned ? '' : 'U'}INT_${logical.bitWidth}`;
  if (logical?.type === 'TIMESTAMP') return `TIMESTAMP_${logical.unit}`;
  return logical?.type === 'STRING' ? 'UTF8' : (logical?.type ?? converted_type ?? '');
}

export function typeOfLeaf(leaf: Leaf): LeafType | undefined {
  const [dtype, storedAs = dtype, timeUnit] =
    TYPES[`${leaf.element.type} ${annotationOf(leaf)}`.trim()] ?? [];
  return dtype && leaf.hasPlainParents ? { dtype, storedAs: storedAs!, timeUnit } : undefined;
}
