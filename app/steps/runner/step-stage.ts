// Makes a stage of a prepared step: runs its primitive, checks what it makes, and keeps its account.
import { counted } from '../../base/wording.js';
import type { Batch } from '../../columns/batch.js';
import {
  MOST_LISTED_SKIPS,
  type ColumnInfo,
  type Dataset,
  type SkippedRow,
  type StepLedger,
} from '../../columns/dataset.js';
import { NoRowsLeft } from '../../columns/part.js';
import { placesOfSet } from '../../columns/vectors.js';
import type { Config } from '../../config/schema.js';
import type { Job } from '../../system/job.js';
import { keepRows } from '../../values/pick-rows.js';
import type { AppliedStep } from '../applied.js';
import { isUnchanged, type DeclaredColumn } from '../column-names.js';
import { labelOf } from '../errors.js';
import type { Operation, Step } from '../kind.js';
import { withSettings } from '../parse.js';
import { Faults, RowAccount } from './account.js';
import { divideRows } from './divide.js';
import { gatherRows } from './gather.js';
import { OutputColumns } from './output-columns.js';
import { expandRows, keepSomeRows, mapColumns, passColumns } from './primitives.js';
import { sampleRows } from './sample.js';
import type { Stage } from './stream.js';

export interface StageParts {
  /** Absent for the runner's own work, whose bad rows are counted with the step before it. */
  step?: Step;
  operation?: Operation<unknown>;
  declared: readonly DeclaredColumn[];
  input: () => ColumnInfo[];
  /** The stored rows, which a step that gathers or divides reads in place of the stream. */
  stored: Dataset;
  config: Config;
  job: Job;
  onSkip?: (row: SkippedRow) => void;
  /** Hears of the sound rows that the step does not give, with the columns that they have. */
  onRemove?: (batch: Batch, rows: Int32Array, columns: ColumnInfo[]) => void;
}

function noRowsLeft(
  { step }: StageParts,
  { rowsIn, skippedRows: [first] }: RowAccount,
): NoRowsLeft {
  if (first) return new NoRowsLeft(`No row could be transformed. ${first.place}: ${first.problem}`);
  return new NoRowsLeft(
    `${labelOf(step!)} leaves none of its ${counted(rowsIn, 'row')}. Change it, or check that this is the right source.`,
  );
}

function withSkipped(steps: readonly AppliedStep[], skipped: number): AppliedStep[] {
  const last = steps.at(-1);
  if (!last || skipped === 0) return [...steps];
  const { rowsOut, removed } = last.ledger;
  const ledger: StepLedger = {
    ...last.ledger,
    rowsOut: rowsOut - skipped,
    removed: { ...removed, skipped: (removed.skipped ?? 0) + skipped },
  };
  return [...steps.slice(0, -1), { ...last, ledger }];
}

export function stepStage(parts: StageParts): Stage {
  const { step, operation, declared, config, job } = parts;
  const account = new RowAccount(config, {
    onSkip: parts.onSkip,
    onRemove: (batch, rows) => parts.onRemove?.(batch, rows, parts.input()),
  });
  const output = new OutputColumns(declared, parts.input, operation?.traits);
  const bookkeeping = { account, output };

  function runPrimitive(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
    if (!operation) return passColumns(batches, bookkeeping);
    if ('map' in operation) return mapColumns(operation, batches, bookkeeping);
    if ('keep' in operation) return keepSomeRows(operation, batches, bookkeeping);
    if ('gather' in operation) return gatherRows(operation, parts.stored, bookkeeping, job);
    if ('sample' in operation) return sampleRows(operation, parts.stored, bookkeeping, job);
    if ('divide' in operation) return divideRows(operation, parts.stored, bookkeeping);
    return expandRows(operation, batches, bookkeeping, declared);
  }

  return {
    columns: () => output.infos(),
    isTyped: () => output.areTyped,
    counts: account,
    splits: operation && 'splits' in operation ? operation.splits : undefined,
    async *run(batches) {
      for await (const unchecked of runPrimitive(batches)) {
        const faults = new Faults();
        output.check(unchecked, faults.fail);
        const batch = keepRows(unchecked, placesOfSet(account.settle(unchecked, faults)));
        account.rowsOut += batch.rows;
        await job.pause();
        if (batch.rows > 0) yield output.accept(batch);
      }
      if (account.rowsOut === 0) throw noRowsLeft(parts, account);
    },
    finish(examples) {
      const learned = operation?.finish?.();
      if (account.firstDropped !== undefined && operation && 'reason' in operation)
        job.notice(
          `${labelOf(step!)} dropped ${counted(account.removed[operation.cause!]!, 'row')}, as ${operation.reason}. The first is ${account.firstDropped}.`,
        );
      const skipped = account.removed.skipped ?? 0;
      const applied = examples.applied!;
      const steps = step
        ? [
            ...applied.steps,
            {
              ...withSettings(step, learned),
              ledger: account.ledger(step.kind.name, operation),
              values: account.values(operation),
              input: parts.input(),
              changed: declared.filter((own) => !isUnchanged(own)).map(({ name }) => name),
            },
          ]
        : withSkipped(applied.steps, skipped);
      return {
        ...examples,
        skipped: examples.skipped + skipped,
        skippedRows: [...examples.skippedRows, ...account.skippedRows].slice(0, MOST_LISTED_SKIPS),
        applied: {
          ...applied,
          steps,
          resizer: operation?.resizer ?? applied.resizer,
          melEngine: operation?.melEngine ?? applied.melEngine,
        },
      };
    },
    close: () => operation?.close?.(),
  };
}
