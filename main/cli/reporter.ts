import { createRequire } from 'node:module';
import type * as CliProgress from 'cli-progress';
import { grouped, PHASES, size } from '../../app/base/wording.js';
import type { JobOptions, Progress } from '../../app/system/job.js';
import { printable } from './text.js';

/** Shows a job's notices on standard error and, where that is a terminal, a progress bar. */
export class Reporter {
  #bar?: CliProgress.SingleBar;
  #phase?: Progress['phase'];

  options(signal: AbortSignal): JobOptions {
    return {
      signal,
      onProgress: process.stderr.isTTY ? (progress) => this.#show(progress) : undefined,
      onNotice: (notice) => {
        this.clear();
        process.stderr.write(`note: ${printable(notice)}\n`);
      },
    };
  }

  clear(): void {
    this.#bar?.stop();
    this.#phase = undefined;
  }

  #show({ phase, done, total, unit, waiting }: Progress): void {
    // A wait is shown as a notice.
    if (waiting) return;
    if (!this.#bar) {
      const { SingleBar, Presets } = createRequire(import.meta.url)(
        'cli-progress',
      ) as typeof CliProgress;
      const format = '{phase} {bar} {percentage}%  {amount}  {eta_formatted} left';
      this.#bar = new SingleBar(
        { format, barsize: 24, clearOnComplete: true, linewrap: true },
        Presets.shades_classic,
      );
    }
    const amount =
      unit === 'bytes'
        ? `${size(done)} of ${size(total)}`
        : `${grouped(done)} of ${grouped(total)} records`;
    if (phase !== this.#phase) {
      this.clear();
      this.#bar.start(total, done, { phase: PHASES[phase], amount });
      this.#phase = phase;
    }
    this.#bar.update(done, { amount });
  }
}
