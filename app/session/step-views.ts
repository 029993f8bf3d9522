// The rows between two steps, which a window shows when one of them is chosen.
import { HemlineError } from '../base/errors.js';
import { readingKey, type Draft } from '../config/draft.js';
import { fingerprint } from '../config/forms.js';
import { openDataset } from '../driver/open.js';
import type { SourceFile } from '../sources/source.js';
import type { Examples } from '../steps/applied.js';
import { tokenDecoders, type TokenDecoder } from '../steps/tokens/decode.js';
import { Job } from '../system/job.js';
import { explained } from '../system/os-errors.js';
import type { RowsAt } from './api.js';
import { configOfRows, filesOf, type Caches } from './reading.js';
import { sampleRowsOf } from './sample.js';

export interface ViewedRows {
  dataset: Examples;
  files: SourceFile[];
  decoders: () => Promise<TokenDecoder[]>;
}

/** A form needs the rows before its step, while the page shows those after it and those it removed. */
const MOST_KEPT = 3;

export class StepViews {
  readonly #caches: Caches;
  readonly #kept = new Map<string, Promise<ViewedRows>>();
  /** Settles when all that has been asked for so far is done. It never rejects. */
  #inUse: Promise<unknown> = Promise.resolve();
  #stop = new AbortController();

  constructor(caches: Caches) {
    this.#caches = caches;
  }

  /** The rows stay open until `work` has ended. */
  use<Result>(
    draft: Draft,
    at: RowsAt,
    work: (rows: ViewedRows) => Result | Promise<Result>,
  ): Promise<Result> {
    const key = fingerprint([
      readingKey(draft),
      draft.columns,
      at.after,
      !!at.isRemoved,
      !!at.isSample,
    ]);
    const rows = this.#kept.get(key) ?? this.#open(draft, at);
    this.#kept.delete(key);
    this.#kept.set(key, rows);
    const result = explained(async () => work(await rows));
    this.#inUse = Promise.allSettled([this.#inUse, result]).then(() => undefined);
    this.#close([...this.#kept.keys()].slice(0, -MOST_KEPT));
    return result;
  }

  /** Call it whenever the rows are read anew. */
  clear(): void {
    this.#stop.abort();
    this.#stop = new AbortController();
    this.#close([...this.#kept.keys()]);
  }

  #close(keys: readonly string[]): void {
    for (const key of keys) {
      const rows = this.#kept.get(key)!;
      this.#kept.delete(key);
      this.#inUse.then(async () => (await rows).dataset.close()).catch(() => undefined);
    }
  }

  async #open(draft: Draft, { isSample, after, isRemoved }: RowsAt): Promise<ViewedRows> {
    const view = after === undefined ? undefined : { after, isRemoved };
    const job = new Job({ signal: this.#stop.signal }, draft.threads);
    const files = await filesOf(draft);
    const open = async (own: Draft): Promise<Examples> => {
      const config = configOfRows(own);
      const needs = isSample
        ? { cache: this.#caches.sample, sampleRows: await sampleRowsOf(files, config) }
        : { cache: this.#caches.whole };
      return openDataset(files, config, job, { values: true, view, ...needs });
    };
    // A later step may be so wrong that the list cannot even be compiled.
    const dataset = await open(draft).catch((error: unknown) => {
      if (!(error instanceof HemlineError) || !view || after === draft.steps.length) throw error;
      return open({ ...draft, steps: draft.steps.slice(0, view.after), transform: new Map() });
    });
    let decoders: Promise<TokenDecoder[]> | undefined;
    return {
      dataset,
      files,
      decoders: () => (decoders ??= tokenDecoders(dataset.applied?.steps ?? [], job)),
    };
  }
}
