import { availableParallelism } from 'node:os';
import type { Notice } from '../config/advice.js';

export interface Progress {
  phase: 'read' | 'transform' | 'shuffle' | 'write' | 'verify';
  done: number;
  total: number;
  unit: 'bytes' | 'records';
}

/** What every call accepts beside its settings. */
export interface JobOptions {
  /** Stops the job, which then leaves nothing behind and rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Called once for each notice. The result holds them too. */
  onNotice?: (notice: string) => void;
}

/** Passes a running call's progress and notices to its caller, and checks for cancellation. */
export class Job {
  readonly threads: number;
  readonly #options: JobOptions;
  readonly #notices = new Map<string, Notice>();

  constructor(options: JobOptions = {}, threads = availableParallelism()) {
    this.#options = options;
    this.threads = threads;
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
