import { native, type LogMelSettings } from '../../system/native.js';

/** Turns stretches of samples into log-mel frames, perhaps later and several at once. */
export interface MelMaker {
  /** `out` has room for the bands of the first frames of `samples`. Both must be left alone. */
  add(samples: Float32Array, out: Float32Array): void | Promise<void>;
  /** Once it is done, all the frames are there. */
  finish: () => void | Promise<void>;
  close?(): void;
}

/** Each stretch has a thread of the addon's. The frames are the same however many there are. */
export function nativeMelMaker(settings: LogMelSettings, threads: number): MelMaker {
  const running: Promise<void>[] = [];
  return {
    async add(samples, out) {
      if (running.length >= threads) await running.shift();
      const task = native().computeLogMel(samples, settings, out);
      task.catch(() => undefined);
      running.push(task);
    },
    async finish() {
      await Promise.all(running.splice(0));
    },
  };
}
