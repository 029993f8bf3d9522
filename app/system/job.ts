import { availableParallelism } from 'node:os';
import type { Notice } from '../config/advice.js';

export interface Progress {
  phase: 'read' | 'transform' | 'shuffle' | 'write' | 'verify';
  done: number;
  total: number;
  unit: 'bytes' | 'records';
  /** Why the job may now stand still for a long time. */
  waiting?: string;
}

/** What every call accepts beside its settings. */
export interface JobOptions {
  /** Stops the job, which then leaves nothing behind and rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Called once for each notice. The result holds them too, except those that announce a wait. */
  onNotice?: (notice: string) => void;
}

/** Passes a running call's progress and notices to its caller, and checks for cancellation. */
export class Job {
  readonly threads: number;
  readonly #options: JobOptions;
  #lastWait?: string;
  readonly #notices = new Map<string, Notice>();

  constructor(options: JobOptions = {}, threads = availableParallelism()) {
    this.#options = options;
    this.threads = threads;
  }

  get signal(): AbortSignal | undefined {
    return this.#options.signal;
  }

  get notices(): string[] {
    return this.advice.map(({ text }) => text);
  }

  /** The notices, with their rows and fixes. */
  get advice(): Notice[] {
    return [...this.#notices.values()];
  }

  /** Only the first notice of a `kind` is given, so that 10,000 similar files cause one notice. */
  notice(given: string | Notice, kind?: string): void {
    const notice = typeof given === 'string' ? { text: given } : given;
    if (this.#notices.has(kind ?? notice.text)) return;
    this.#notices.set(kind ?? notice.text, notice);
    this.#options.onNotice?.(notice.text);
  }

  hasNoticed(kind: string): boolean {
    return this.#notices.has(kind);
  }

  /** Says why the job may stand still. That is no fact about its data, so no result holds it. */
  announce(waiting: string): void {
    this.#options.onProgress?.({ phase: 'transform', done: 0, total: 1, unit: 'records', waiting });
    if (waiting !== this.#lastWait) this.#options.onNotice?.(waiting);
    this.#lastWait = waiting;
  }

  /**
   * A job for work whose notices and progress may be thrown away. It is cancelled with this one, and
   * passes on what it announces.
   */
  trial(): Job {
    const onProgress = ({ waiting }: Progress): void => {
      if (waiting) this.announce(waiting);
    };
    return new Job({ signal: this.signal, onProgress }, this.threads);
  }

  /** Reports progress, and throws if the job has been cancelled. */
  progress(progress: Progress): void {
    this.#options.onProgress?.(progress);
    this.checkStop();
  }

  /** For long work on the main thread: lets a request to cancel arrive, and stops if one has. */
  async pause(): Promise<void> {
    await new Promise(setImmediate);
    this.checkStop();
  }

  checkStop(): void {
    this.#options.signal?.throwIfAborted();
  }
}
