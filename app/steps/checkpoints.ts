// Runs the steps one at a time and keeps the rows after each, so that a window can show those rows,
// and an edit runs only the step that it changed and the later ones.
import type { ColumnInfo, Dataset } from '../columns/dataset.js';
import type { SharedDataset } from '../spill/shared-dataset.js';
import type { Examples } from './applied.js';
import type { Step } from './kind.js';
import { RemovedRows } from './runner/removed-rows.js';
import { withRunner, type Runner, type RunnerHooks } from './runner/runner.js';

export interface Checkpoints {
  /** The rows after the steps `done`: those that were kept if `holds` accepts them, or else from `make`. */
  rows(
    done: readonly Step[],
    holds: (kept: Examples) => boolean,
    make: () => Promise<Examples>,
  ): Promise<Examples>;
  onStep?: (step: Step | undefined) => void;
}

type RowListener = (soFar: () => Dataset) => void;

/** There is a spill for each step, so each keeps less in memory than a job's own does. */
const MEMORY_BYTES = 2 ** 23;

function areDecoded(columns: readonly ColumnInfo[]): boolean {
  return columns.every(({ undecoded }) => !undecoded);
}

/** The caller closes what each method gives. */
export class CheckpointRun {
  readonly #read: SharedDataset<Examples>;
  readonly #steps: readonly Step[];
  readonly #checkpoints: Checkpoints;
  readonly #makeRunner: (start: Examples, hooks?: RunnerHooks) => Runner;

  constructor(
    read: SharedDataset<Examples>,
    steps: readonly Step[],
    checkpoints: Checkpoints,
    makeRunner: (start: Examples, hooks?: RunnerHooks) => Runner,
  ) {
    this.#read = read;
    this.#steps = steps;
    this.#checkpoints = checkpoints;
    this.#makeRunner = makeRunner;
  }

  /** `onRows` hears of the last step's rows or, if files are decoded after it, of those. */
  async result(onRows?: RowListener): Promise<Examples> {
    const start = await this.rowsAfter(this.#steps.length, onRows);
    this.#checkpoints.onStep?.(undefined);
    return withRunner(this.#makeRunner(start), async (runner) => {
      await runner.addEnd();
      return runner.store(areDecoded(start.columns) ? undefined : onRows);
    });
  }

  async rowsAfter(count: number, onRows?: RowListener): Promise<Examples> {
    if (count === 0) return this.#read.open();
    return this.#checkpoints.rows(
      this.#steps.slice(0, count),
      ({ applied }) => applied!.assumptions!.every((holds) => holds(this.#steps)),
      () => this.#runStep(count, {}, onRows),
    );
  }

  /** The rows that step number `count` removes. They are not kept, so it runs again. */
  async removedBy(count: number): Promise<Examples> {
    const removed = new RemovedRows();
    try {
      const kept = await this.#runStep(count, { onRemove: removed.add });
      kept.close();
      const applied = { ...kept.applied!, steps: kept.applied!.steps.slice(0, -1) };
      return { ...removed.dataset(), applied };
    } catch (error) {
      removed.dataset().close();
      throw error;
    }
  }

  async #runStep(count: number, hooks: RunnerHooks, onRows?: RowListener): Promise<Examples> {
    const start = await this.rowsAfter(count - 1);
    this.#checkpoints.onStep?.(this.#steps[count - 1]);
    const memoryBytes = MEMORY_BYTES;
    return withRunner(this.#makeRunner(start, { ...hooks, memoryBytes }), async (runner) => {
      await runner.addSteps(count - 1, count);
      return runner.store(areDecoded(runner.rows.columnsHere()) ? onRows : undefined);
    });
  }
}
