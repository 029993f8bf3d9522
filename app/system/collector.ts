// Some memory is freed only by the garbage collector, which may not even know its size, as with
// DuckDB's chunks. Left to itself it lets them pile up, and each new one is written into fresh memory.
import { tuning } from './tuning.js';

/** The bytes of chunks between two collections. A minor one is cheap, and finds nearly all. */
const PERIODS = { minor: 2 ** 22, major: 2 ** 28 } as const;
/** V8 collects once this many bytes of new buffers exist. */
const BALLAST_BYTES = 2 ** 25;

const dropped = { minor: 0, major: 0, ballast: 0 };

/**
 * The library may not call the collector, so it drops a buffer of the chunks' size, which the
 * collector does count. Its pages are never touched, so it takes no memory.
 */
function dropBallast(sizeBytes: number): void {
  if ((dropped.ballast += sizeBytes) < BALLAST_BYTES) return;
  dropped.ballast = 0;
  Buffer.allocUnsafeSlow(BALLAST_BYTES);
}

/** Tells that a chunk of about this size is no longer referred to. */
export function noteDropped(sizeBytes: number): void {
  if (!tuning.collectGarbage) {
    dropBallast(sizeBytes);
    return;
  }
  for (const type of ['minor', 'major'] as const) {
    if ((dropped[type] += sizeBytes) < PERIODS[type]) continue;
    dropped[type] = 0;
    tuning.collectGarbage(type);
  }
}
