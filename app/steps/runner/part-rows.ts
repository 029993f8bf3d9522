// Narrows the rows that every part has made alike to one part's own: a run of consecutive rows.
import { countRows } from '../../columns/dataset.js';
import { countedOnce, NoRowsLeft, partText, type Part } from '../../columns/part.js';
import { countFrom } from '../../columns/vectors.js';
import type { Job } from '../../system/job.js';
import { keepRows } from '../../values/pick-rows.js';
import type { AppliedStep, Examples } from '../applied.js';
import type { RowStream, Stage } from './stream.js';

function uncounted(step: AppliedStep): AppliedStep {
  const ledger = { kind: step.ledger.kind, rowsIn: 0, rowsOut: 0, removed: {} };
  return { ...step, ledger, values: [], isRepeated: true };
}

function asPart(whole: Examples, part: Part, job: Job): Examples {
  const { applied } = whole;
  const isRepeated = applied && part.index > 0;
  return {
    ...countedOnce(whole, part),
    ...(isRepeated && { applied: { ...applied, steps: applied.steps.map(uncounted) } }),
    part: { commonNotices: job.notices },
  };
}

function ownRowsStage(all: Examples, part: Part): Stage {
  const edge = (index: number): number => Math.ceil((countRows(all) * index) / part.count);
  const [start, end] = [edge(part.index), edge(part.index + 1)];
  const counts = { rowsIn: 0, rowsOut: 0 };
  return {
    columns: () => all.columns,
    counts,
    isTyped: () => true,
    async *run(batches) {
      if (start === end) throw new NoRowsLeft(`Part ${partText(part)} has no rows.`);
      for await (const batch of batches) {
        const [from, to] = [Math.max(0, start - counts.rowsIn), end - counts.rowsIn];
        const rows = Math.min(to, batch.rows) - from;
        counts.rowsIn += batch.rows;
        counts.rowsOut += Math.max(0, rows);
        if (rows > 0) yield keepRows(batch, countFrom(from, rows));
        if (to <= batch.rows) return;
      }
    },
    finish: (examples) => examples,
  };
}

/** The part's rows are stored anew, which frees all the others. */
export async function keepOwnRows(rows: RowStream, part: Part, job: Job): Promise<Examples> {
  await rows.view((whole) => asPart(whole, part, job));
  await rows.add(ownRowsStage(rows.stored, part));
  return rows.store();
}
