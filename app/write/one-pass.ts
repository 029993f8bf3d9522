// Writes the records while the sources are being read, so that no values have to be spilled. This
// relies on a plan guessed from the first rows, and the output is kept only if the plan for all the
// rows turns out to have the same layout.
import type { Batch } from '../columns/batch.js';
import type { Dataset } from '../columns/dataset.js';
import { guessPlan, haveSameLayout, suitsPlan } from '../plan/guess.js';
import { estimateBytes } from '../plan/size.js';
import { planStorage } from '../plan/storage.js';
import type { Plan } from '../plan/types.js';
import type { BatchSink } from '../sources/read.js';
import { BoundedQueue } from '../system/bounded-queue.js';
import { freeBytes } from '../system/free-space.js';
import type { Job } from '../system/job.js';
import { progressOf, writeShards, type WriteJob, type Written } from './shards.js';

/**
 * The guessed plan failed after values were discarded, so the job must start over in two passes.
 */
export class WrongGuess extends Error {}

interface Writing {
  guess: Plan;
  refusals: string;
  queue: BoundedQueue<Batch>;
  written: Promise<Written>;
}

export class OnePass implements BatchSink {
  /**
   * The plan is guessed only after this much has been read. A smaller sample is a poor basis for a
   * guess, and a smaller input is cheap to keep for a second pass.
   */
  afterBytes = 2 ** 21;
  readonly #folder: string;
  readonly #work: Pick<WriteJob, 'config' | 'name' | 'engine' | 'threads'>;
  #declined = false;
  #writing?: Writing;
  #onProgress?: WriteJob['onProgress'];

  constructor(folder: string, work: Pick<WriteJob, 'config' | 'name' | 'engine' | 'threads'>) {
    this.#folder = folder;
    this.#work = work;
  }

  get started(): boolean {
    return this.#writing !== undefined;
  }

  async take(before: Dataset, share: number, batchOf: () => Batch): Promise<boolean> {
    if (this.#declined) return false;
    const started = this.#writing;
    const guess = started?.guess ?? this.#guess(before, share);
    const batch = guess && hasColumns(before, guess) ? batchOf() : undefined;
    const sameEngine = !started || (batch && started.refusals === this.#refusals(before, guess!));
    if (!batch || !sameEngine || !suitsPlan(batch, guess!)) {
      this.forget();
      this.#declined = true;
      return false;
    }
    const { queue } = (this.#writing ??= this.#start(before, guess!));
    // If the writer has failed, start over. The two-pass run will report the error with a full
    // plan.
    for (const own of started ? [batch] : [...before.batches(), batch])
      if (!(await queue.give(own))) this.forget();
    return true;
  }

  forget(): void {
    if (this.#writing) throw new WrongGuess();
  }

  /**
   * The shards for `plan`, or undefined if writing never started and the rows still have their
   * values.
   */
  async finish(plan: Plan, job: Job): Promise<Written | undefined> {
    if (!this.#writing) return undefined;
    const { guess, queue, written } = this.#writing;
    if (!haveSameLayout(guess, plan)) throw new WrongGuess();
    this.#onProgress = progressOf(plan, job);
    queue.end();
    return written.catch(() => {
      job.checkStop();
      throw new WrongGuess();
    });
  }

  /** Ends any writing that is still under way. */
  async close(): Promise<void> {
    this.#writing?.queue.abort();
    await this.#writing?.written.catch(() => undefined);
  }

  /**
   * Makes no guess if the output might fill the disk, so that the full plan can refuse the job
   * before anything is written.
   */
  #guess(first: Dataset, share: number): Plan | undefined {
    const guess = guessPlan(first, this.#work.config);
    const fits = guess && estimateBytes(guess, new Map()) / share < freeBytes(this.#folder) / 2;
    return fits ? guess : undefined;
  }

  /** The columns that the engine cannot hold, which depends on the range of their values so far. */
  #refusals({ columns }: Dataset, plan: Plan): string {
    const { engine } = this.#work;
    return columns.map((column, at) => engine.refusal(column, plan.columns[at]!.padValue)).join();
  }

  #start(dataset: Dataset, guess: Plan): Writing {
    const queue = new BoundedQueue<Batch>();
    const written = writeShards(this.#folder, {
      ...this.#work,
      dataset,
      batches: queue,
      plan: guess,
      storage: planStorage(guess),
      onProgress: (phase, done) => this.#onProgress?.(phase, done),
    });
    written.catch(() => queue.abort());
    return { guess, refusals: this.#refusals(dataset, guess), queue, written };
  }
}

function hasColumns({ columns }: Dataset, plan: Plan): boolean {
  return (
    columns.length === plan.columns.length &&
    plan.columns.every(({ name, dtype, shape }, index) => {
      const own = columns[index]!;
      return own.name === name && own.dtype === dtype && own.rank === shape.length;
    })
  );
}
