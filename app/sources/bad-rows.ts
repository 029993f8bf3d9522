// Stops at the first row that cannot be read or, under `bad-rows: skip`, counts and lists them all.
import { DataError } from '../base/errors.js';
import { counted, grouped } from '../base/wording.js';
import { MOST_LISTED_SKIPS, type SkippedRow } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import { SKIP_BAD_ROWS } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import type { Job } from '../system/job.js';
import type { RowFault } from '../system/native.js';
import { describeFault, fixesFor, SKIP_REMEDY } from './row-fault.js';
import { columnsSoFar } from './schema.js';
import type { SchemaUnifier } from './schema-unifier.js';
import type { Chunk } from './source.js';
import type { TypeOverrides } from './type-overrides.js';
import { TypeVote } from './type-vote.js';

/** With no more bad rows than this, their notices show them all, so their share needs no comment. */
const FEW_ROWS = 5;

/** Whether the row is at fault only for being of another type than the rows before it. */
function isUnlikeEarlier({ kind }: RowFault): boolean {
  return ['mixed', 'outvoted', 'stray-list', 'list'].includes(kind);
}

export class BadRows {
  count = 0;
  readonly listed: SkippedRow[] = [];
  /** The job's error. It waits for the vote, since the rows before it may prove to be the odd ones. */
  error?: DataError;
  #unlikeEarlier = 0;
  readonly #config: Config;
  readonly #unifier: SchemaUnifier;
  readonly #vote: TypeVote;

  constructor(config: Config, unifier: SchemaUnifier, overrides: TypeOverrides) {
    this.#config = config;
    this.#unifier = unifier;
    this.#vote = new TypeVote(config, overrides);
  }

  /** Takes each chunk in turn. The faults after its first `rowsWanted` sound rows do not count. */
  async add(chunk: Chunk, faults: readonly RowFault[], rowsWanted: number): Promise<void> {
    for (const [before, fault] of faults.entries()) {
      if (fault.row - before >= rowsWanted) break;
      const isTypeGiven = this.#config.dtype.has(fault.column ?? '');
      if (isUnlikeEarlier(fault) && !isTypeGiven) this.#unlikeEarlier++;
      if (++this.count > MOST_LISTED_SKIPS) continue;
      const place = placeOf(chunk.origin, fault.row, chunk.lineOf?.(fault));
      const problem = describeFault(fault);
      this.listed.push({ place, problem });
      if (this.#config.badRows === 'skip' || this.error) continue;
      const names = columnsSoFar(this.#unifier, this.#config).map(({ name }) => name);
      this.error = new DataError(`${place}: ${problem} ${SKIP_REMEDY}`, {
        fixes: [...fixesFor(fault, names), SKIP_BAD_ROWS],
      });
      if (!isUnlikeEarlier(fault)) throw this.error;
    }
    if (this.#vote.isOpen) await this.#vote.add(chunk, faults);
    if (!this.#vote.isOpen) this.settle();
  }

  /** The same items, but a failure to read on gives way to the error that is waiting. */
  async *beforeFailuresOf<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
    try {
      yield* items;
    } catch (error) {
      throw this.error ?? error;
    }
  }

  /** Ends the vote, which may start the reading over, and throws the error that was waiting. */
  settle(): void {
    this.#vote.close(this.#unifier.types);
    if (this.error) throw this.error;
  }

  /**
   * Says so if more rows were skipped than `kept`. Where they were skipped only for being unlike
   * earlier rows, the job stops, unless a budget shows that the user expects it.
   */
  checkShare(kept: number, job: Job): void {
    const most = Math.max(kept, FEW_ROWS);
    if (this.count <= most) return;
    const share = `${grouped(this.count)} of ${counted(kept + this.count, 'row')}`;
    const { place, problem } = this.listed[0]!;
    if (this.#unlikeEarlier > most && this.#config.maxRowsLost === undefined)
      throw new DataError(
        `${share} would be skipped, so the fault may lie in the rows before them. ${place}: ${problem} To skip them all the same, pass --max-rows-lost 100%.`,
        { fixes: [{ label: 'Skip them all the same', change: { maxRowsLost: '100%' } }] },
      );
    job.notice({
      text: `Most rows were skipped: ${share}. Check that the rest are the ones that you want.`,
      rows: { kind: 'skipped' },
    });
  }
}
