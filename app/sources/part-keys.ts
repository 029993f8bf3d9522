// A part's share of the sources where rows with equal keys must meet: a range of the keys' hashes.
import { crc32 } from 'node:zlib';
import type { ColumnInfo } from '../columns/dataset.js';
import { originOfRows } from '../columns/origin.js';
import type { Part } from '../columns/part.js';
import { takeRows } from '../columns/rows.js';
import { rangesWithout } from '../columns/take.js';
import { countUp } from '../columns/vectors.js';
import { scramble } from '../profile/mix.js';
import { conformBatch } from '../spill/conform.js';
import { zipPieces } from '../values/pieces.js';
import { keyParts } from '../values/row-keys.js';
import type { UnifiedChunk } from './schema-unifier.js';

export type KeyColumn = Pick<ColumnInfo, 'name' | 'dtype' | 'rank'>;

/** The keys' types are the pipeline's, so that a value hashes alike in every chunk. */
export function rowsWithOwnKeys(
  chunk: UnifiedChunk,
  keys: readonly KeyColumn[],
  { index, count }: Part,
): UnifiedChunk {
  if (chunk.rows === 0) return chunk;
  const infos = keys.map((key): ColumnInfo => {
    const range: ColumnInfo['range'] = [-Infinity, Infinity];
    return { ...key, range, untyped: false, nans: 0, infinities: 0, rounded: 0 };
  });
  const { columns } = conformBatch({ ...chunk, split: '' }, infos);
  const { bytes, offsets } = zipPieces(
    columns.flatMap((column, at) => keyParts(column, infos[at]!, chunk.rows)),
  );
  const isOwn = Uint8Array.from({ length: chunk.rows }, (_, row) => {
    const hash = scramble(crc32(bytes.subarray(offsets[row], offsets[row + 1]))) >>> 0;
    return Number(Math.floor((hash / 2 ** 32) * count) === index);
  });
  const rows = countUp(chunk.rows);
  const own = rows.filter((row) => isOwn[row]);
  const ranges = rangesWithout(
    chunk.rows,
    rows.filter((row) => !isOwn[row]),
  );
  return {
    ...chunk,
    rows: own.length,
    origin: originOfRows(chunk.origin, own),
    columns: chunk.columns.map((column) => takeRows(column, ranges)),
  };
}
