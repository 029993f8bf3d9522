import type { Progress } from '../../app/session/api.js';

export interface Paced extends Progress {
  /** The mean speed since the phase began. Undefined until enough time has passed to measure it. */
  perSecond?: number;
}

const LEAST_MS = 100;

/** Adds the speed to each report of one job. */
export function pacer(): (progress: Progress) => Paced {
  let first: (Progress & { at: number }) | undefined;
  return (progress) => {
    const now = performance.now();
    // A reading may start over.
    if (progress.phase !== first?.phase || progress.done < first.done)
      first = { ...progress, at: now };
    const [done, ms] = [progress.done - first.done, now - first.at];
    return { ...progress, perSecond: done > 0 && ms >= LEAST_MS ? (done * 1000) / ms : undefined };
  };
}
