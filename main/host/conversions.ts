// The conversions that a host runs. They belong to no page, so any page may watch or cancel them.
import { once } from 'node:events';
import { DataError, UsageError } from '../../app/base/errors.js';
import type { Draft } from '../../app/config/draft.js';
import { realTarget } from '../../app/folder/destination.js';
import { clearDeadJobs } from '../../app/folder/staging.js';
import type { CallOptions, Input, Output, Progress, Start } from '../../app/session/api.js';
import { CallError } from '../../app/session/channel.js';
import type { Jobs } from '../jobs/jobs.js';
import type { Places } from './places.js';

/** So many outcomes are kept for the pages that were away when their conversions ended. */
const MOST_ENDED = 8;

interface Conversion {
  draft: Draft;
  /** The process that runs it, until it has ended. */
  jobs?: Jobs;
  progress?: Progress;
  watchers: Set<(progress: Progress) => void>;
  stop: AbortController;
  outcome: Promise<Output<'convert'>>;
}

export class Conversions {
  readonly #all = new Map<string, Conversion>();
  readonly #places: Places;
  readonly #showProgress?: (progress?: Progress) => void;

  constructor(places: Places, showProgress?: (progress?: Progress) => void) {
    this.#places = places;
    this.#showProgress = showProgress;
  }

  /** The oldest comes first. */
  get running(): Start['conversions'] {
    return [...this.#all].flatMap(([id, { draft, jobs }]) => (jobs ? { id, draft } : []));
  }

  /** The outcomes that are still to come from `jobs`, or from any process. */
  pending(jobs?: Jobs): Promise<unknown>[] {
    return [...this.#all.values()]
      .filter((own) => own.jobs && own.jobs === (jobs ?? own.jobs))
      .map(({ outcome }) => outcome);
  }

  /** Does nothing if `id` is known, so a request that is sent again starts no second job. */
  start(id: string, input: Input<'convert'>, jobs: Jobs): void {
    if (this.#all.has(id)) return;
    const { draft } = input;
    const targetOf = ({ output }: Draft): string | undefined =>
      output && realTarget(this.#places.absolute(output));
    if (draft.output && this.running.some((other) => targetOf(other.draft) === targetOf(draft)))
      throw new UsageError(
        `Another page is already writing ${draft.output}. Let it end, or name another folder with -o.`,
      );
    const ended = [...this.#all].filter(([, own]) => !own.jobs);
    for (const [old] of ended.slice(0, -MOST_ENDED)) this.#all.delete(old);

    const conversion = { draft, jobs, watchers: new Set<never>(), stop: new AbortController() };
    const outcome = this.#run(conversion, input);
    // It may fail while no page watches.
    outcome.catch(() => undefined);
    this.#all.set(id, Object.assign(conversion, { outcome }));
  }

  /** Reports the progress so far and from now on. `signal` ends the watching, and not the job. */
  async watch(
    id: string,
    { signal, onUpdate = () => undefined }: Pick<CallOptions<'convert'>, 'signal' | 'onUpdate'>,
  ): Promise<Output<'convert'>> {
    const conversion = this.#all.get(id);
    if (!conversion)
      throw new DataError(
        'Hemline was restarted since this conversion began. Its folder is whole if it is there. If it is not, convert again.',
      );
    const { outcome, progress, watchers } = conversion;
    if (progress) onUpdate(progress);
    watchers.add(onUpdate);
    try {
      if (signal) await Promise.race([outcome, once(signal, 'abort')]);
      signal?.throwIfAborted();
      return await outcome;
    } finally {
      watchers.delete(onUpdate);
    }
  }

  cancel(id: string): void {
    this.#all.get(id)?.stop.abort();
  }

  async #run(
    conversion: Omit<Conversion, 'outcome'>,
    input: Input<'convert'>,
  ): Promise<Output<'convert'>> {
    const { output } = input.draft;
    const started = performance.now();
    try {
      const converted = await conversion.jobs!.call('convert', input, {
        signal: conversion.stop.signal,
        onUpdate: (progress) => {
          conversion.progress = progress;
          this.#showProgress?.(progress);
          for (const watcher of conversion.watchers) watcher(progress);
        },
      });
      return { ...converted, seconds: (performance.now() - started) / 1000 };
    } catch (error) {
      if (error instanceof CallError && error.problem.kind === 'crash' && output !== undefined)
        clearDeadJobs(this.#places.absolute(output));
      throw error;
    } finally {
      conversion.jobs = conversion.progress = undefined;
      this.#showProgress?.();
    }
  }
}
