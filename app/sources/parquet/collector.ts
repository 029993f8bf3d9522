// DuckDB's chunks are freed only by the garbage collector, which does not know their size. Left to
// itself it lets gigabytes of them pile up, and each new one is written into fresh memory.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** The bytes of chunks between two collections. A minor one is cheap, and finds nearly all. */
const PERIODS = { minor: 2 ** 22, major: 2 ** 28 } as const;

const dropped = { minor: 0, major: 0 };
let collect: NodeJS.GCFunction | undefined;

/** Tells that a chunk of about this size is no longer referred to. */
export function noteDropped(sizeBytes: number): void {
  for (const type of ['minor', 'major'] as const) {
    if ((dropped[type] += sizeBytes) < PERIODS[type]) continue;
    dropped[type] = 0;
    if (!collect) {
      setFlagsFromString('--expose-gc');
      collect = runInNewContext('gc') as NodeJS.GCFunction;
    }
    collect(type === 'minor');
  }
}
