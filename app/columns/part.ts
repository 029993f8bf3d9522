// One job may be run as several parts, each of which converts a share of the rows.
import { DataError } from '../base/errors.js';
import type { Dataset } from './dataset.js';

/** Part `index` of `count`, from 0. */
export interface Part {
  index: number;
  count: number;
}

export function partText({ index, count }: Part): string {
  return `${index}/${count}`;
}

export const HOW_TO_PIN =
  'A part takes a pinned pipeline, so that all the parts agree. Run this one without --part on a sample, as in `hemline run PIPELINE SAMPLE -o sample`, and give the parts sample/pipeline.yaml with all the sources.';

/** What became of the rows that are gone, which is known even where none is left. */
export type RowsGone = Pick<Dataset, 'skipped' | 'skippedRows' | 'shares' | 'part'>;

/** An error for a whole job. A part may be left without rows, and then still reports `gone`. */
export class NoRowsLeft extends DataError {
  gone?: RowsGone;

  constructor(message: string, gone?: RowsGone) {
    super(message);
    this.gone = gone;
  }
}

/**
 * Where every part has done the same work on all the rows, only the first part counts it, so that
 * the parts' counts add up to those of one run.
 */
export function countedOnce<Rows extends Dataset>(rows: Rows, { index }: Part): Rows {
  if (index === 0) return rows;
  return {
    ...rows,
    skipped: 0,
    skippedRows: [],
    shares: rows.shares?.map(({ name }) => ({ name, rows: 0, drawn: 0 })),
    // Floats that have yet to narrow are counted when they do.
    columns: rows.columns.map((info) => (info.narrowsTo ? info : { ...info, rounded: 0 })),
  };
}
