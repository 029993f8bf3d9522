import { counted, size } from '../base/wording.js';
import type { Verified } from './verify.js';

/** What a verification found, for the terminal and the window alike. */
export function describeVerified({
  records,
  shards,
  bytes,
  compared,
  tensorflow,
}: Verified): string {
  return [
    `${counted(records, 'record')} in ${counted(shards, 'shard')} (${size(bytes)}), and the ledger balances.`,
    ...(compared === undefined
      ? []
      : [
          `Every value, length and pad cell of ${counted(compared, 'sequence')} agrees with the sources.`,
        ]),
    ...(tensorflow === undefined
      ? []
      : [`TensorFlow ${tensorflow} reads them all through loader.py.`]),
  ].join(' ');
}
