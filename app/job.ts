import { availableParallelism } from 'node:os';

export interface Progress {
  phase: 'read' | 'write' | 'verify';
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

/** One running call's way to its caller. */
export class Job {
  readonly threads: number;
  readonly #options: JobOptions;
  readonly #notices = new Map<string, string>();

  constructor(options: JobOptions = {}, threads = availableParallelism()) {
    this.#options = options;
    this.threads = threads;
  }

  get notices(): string[] {
    return [...this.#notices.values()];
  }

  /** Only the first notice of a `kind` is given, so that 10,000 like files make one. */
  notice(text: string, kind = text): void {
    if (this.#notices.has(kind)) return;
    this.#notices.set(kind, text);
    this.#options.onNotice?.(text);
  }

  /** Reports progress, and is where a cancelled job stops. */
  progress(progress: Progress): void {
    this.#options.onProgress?.(progress);
    this.#options.signal?.throwIfAborted();
  }
}
