// The rows between two steps: a stored data set, and the stages that its batches stream through.
// Nothing is spilled between stages until someone asks for all the rows.
import type { Batch } from '../../columns/batch.js';
import { countRows, type ColumnInfo, type Dataset } from '../../columns/dataset.js';
import { NoRowsLeft } from '../../columns/part.js';
import { conformSpill } from '../../spill/conform.js';
import { Spill } from '../../spill/spill.js';
import type { Job } from '../../system/job.js';
import { ColumnType } from '../../values/column-type.js';
import type { Examples } from '../applied.js';

/** A step, or some of the runner's own work, on a stream of batches. */
export interface Stage {
  /** It yields no empty batch, and it yields at least one or throws. */
  run(batches: AsyncIterable<Batch>): AsyncGenerator<Batch>;
  columns: () => ColumnInfo[];
  /** Whether the batches so far have shown the types of its columns. */
  isTyped(): boolean;
  /** The splits that it adds. */
  splits?: string[];
  /** The rows that it has taken and given so far. */
  counts: { rowsIn: number; rowsOut: number };
  /** Called after the last batch. It adds its own account to the data set's. */
  finish(examples: Examples): Examples;
  close?(): void;
}

async function* storedBatches(dataset: Dataset): AsyncGenerator<Batch> {
  // Stages pass columns on to the next spill, so nothing here may free them.
  for (const batch of dataset.batches()) yield { ...batch, free: undefined };
}

async function* startingWith(first: Batch, rest: AsyncGenerator<Batch>): AsyncGenerator<Batch> {
  try {
    yield first;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}

export class RowStream {
  #stored: Examples;
  #stages: Stage[] = [];
  #batches?: AsyncGenerator<Batch>;
  readonly #job: Job;
  readonly #memoryBytes?: number;

  /** It takes `start` over, and closes it once that is no longer needed. */
  constructor(start: Examples, job: Job, memoryBytes?: number) {
    this.#memoryBytes = memoryBytes;
    this.#stored = start;
    this.#job = job;
  }

  /** The data set that the stages start from. */
  get stored(): Examples {
    return this.#stored;
  }

  /** Gives the columns at the present end of the stream, also after more stages have been added. */
  get columnsHere(): () => ColumnInfo[] {
    const { columns } = this.#stored;
    return this.#stages.at(-1)?.columns ?? (() => columns);
  }

  /** Runs the stage up to its first batch, which tells the next stage what columns it gets. */
  async add(stage: Stage): Promise<void> {
    const input = this.#batches ?? storedBatches(this.#stored);
    this.#stages.push(stage);
    const output = (this.#batches = stage.run(input));
    const first = await output.next().catch((error: unknown) => {
      // A stage finds that it has no row to give only once all the earlier ones have ended.
      if (error instanceof NoRowsLeft && this.#stored.part) error.gone = this.#finish(this.#stored);
      throw error;
    });
    this.#batches = startingWith(first.value as Batch, output);
    if (!stage.isTyped()) await this.store();
  }

  /** Replaces the stored rows by a view of them. */
  async view(change: (stored: Examples) => Examples): Promise<void> {
    this.#stored = change(await this.store());
  }

  get isStored(): boolean {
    return this.#stages.length === 0;
  }

  /** Runs the stages to their end. Until `onRows` returns, `soFar` gives the rows that are done. */
  async store(onRows?: (soFar: () => Dataset) => void): Promise<Examples> {
    if (!this.#batches) return this.#stored;
    const spill = new Spill(true, this.#memoryBytes);
    const { columnsHere } = this;
    const splitNames = [
      ...this.#stored.splitRows.keys(),
      ...this.#stages.flatMap(({ splits }) => splits ?? []),
    ];
    const splitRows = splitNames.map(() => 0);
    const summaries = columnsHere().map(({ name }) => new ColumnType(name));
    const soFar = (): Examples => {
      const columns = columnsHere().map((info, index) => {
        const { range, hasIgnoredLabels, nans, infinities } = summaries[index]!.info(false);
        return { ...info, range, hasIgnoredLabels, nans, infinities };
      });
      return {
        ...this.#stored,
        columns,
        splitRows: new Map(splitNames.map((name, split) => [name, splitRows[split]!])),
        ...conformSpill(spill, columns),
        close: () => spill.close(),
      };
    };
    try {
      for await (const batch of this.#batches) {
        spill.add(batch);
        for (const [index, column] of batch.columns.entries()) summaries[index]!.add(column, 0);
        if (batch.splits) for (const split of batch.splits) splitRows[split]!++;
        else splitRows[splitNames.indexOf(batch.split)]! += batch.rows;
        this.#reportProgress();
        onRows?.(soFar);
      }
      this.#reportProgress();
      const examples = this.#finish(soFar());
      await this.close();
      return (this.#stored = examples);
    } catch (error) {
      spill.close();
      throw error;
    }
  }

  /** Ends the stages, and frees the rows that they started from. */
  async close(): Promise<void> {
    await this.#batches?.return(undefined);
    for (const stage of this.#stages.splice(0)) stage.close?.();
    this.#batches = undefined;
    this.#stored.close();
  }

  #finish(examples: Examples): Examples {
    return this.#stages.reduce((before, stage) => stage.finish(before), examples);
  }

  /** A stage may hold rows that the next has yet to take, so each scales the count of the one before. */
  #reportProgress(): void {
    const done = this.#stages.reduce(
      (rows, { counts }, at) =>
        (rows * counts.rowsIn) / (this.#stages[at - 1]?.counts.rowsOut ?? 1),
      1,
    );
    const total = countRows(this.#stored);
    this.#job.progress({ phase: 'transform', done: Math.round(done), total, unit: 'records' });
  }
}
