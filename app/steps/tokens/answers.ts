// The answer to a question, as a span of the context's characters and then of its tokens.
import { grouped, quoted } from '../../base/wording.js';
import { columnIn, type Batch } from '../../columns/batch.js';
import { isInteger } from '../../columns/dtype.js';
import { cellReader, type Cell } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import type { Fail } from '../kind.js';

export interface AnswerColumns {
  text: string;
  start: string;
}

/** From `start` to before `end`. */
export interface Span {
  start: number;
  end: number;
}

const SHOWN_CHARACTERS = 60;

export function checkAnswerColumns({ text, start }: AnswerColumns, context: StepContext): void {
  const [texts, starts] = [context.column(text), context.column(start)];
  if (!texts.untyped && (texts.dtype !== 'string' || texts.rank > 1))
    throw context.unfit(texts, 'text, or lists of texts', "an answer's text");
  if (!starts.untyped && (!isInteger(starts.dtype) || starts.rank > 1))
    throw context.unfit(starts, 'integers, or lists of integers', "an answer's start");
}

function firstOf(cell: Cell): Cell {
  return Array.isArray(cell) ? (cell[0] ?? null) : cell;
}

/**
 * Makes a function that gives a row's answer in code points, without white space at its ends. It
 * gives nothing for a row that has no answer, and for a bad row.
 */
export function answerReader(
  batch: Batch,
  columns: AnswerColumns,
  fail: Fail,
): (row: number, context: string) => Span | undefined {
  const textAt = cellReader(columnIn(batch, columns.text));
  const startAt = cellReader(columnIn(batch, columns.start));
  return (row, context) => {
    const [text, start] = [firstOf(textAt(row)) as string | null, firstOf(startAt(row))];
    if (!text?.trim()) return undefined;
    const shown = (own: string): string => quoted(own.slice(0, SHOWN_CHARACTERS));
    if (typeof start !== 'number' || start < 0) {
      fail(row, `the answer ${shown(text)} has no start in ${quoted(columns.start)}. Add it.`);
      return undefined;
    }
    const lengthOf = (own: string): number => Array.from(own).length;
    const found = Array.from(context)
      .slice(start, start + lengthOf(text))
      .join('');
    if (found === text)
      return {
        start: start + lengthOf(text) - lengthOf(text.trimStart()),
        end: start + lengthOf(text.trimEnd()),
      };
    const at = context.indexOf(text);
    const elsewhere =
      at < 0 ? 'It does not occur' : `It first occurs at ${lengthOf(context.slice(0, at))}`;
    fail(
      row,
      `the answer is ${shown(text)}, but the text at ${grouped(start)} is ${shown(found)}. ${elsewhere}. Correct ${quoted(columns.start)}, which counts code points from 0.`,
    );
    return undefined;
  };
}

/** The tokens that hold any of the characters. `offsets` has each token's start and end. */
export function tokensOf({ start, end }: Span, offsets: readonly number[][]): Span | undefined {
  const overlaps = ([from, to]: number[]): boolean => to! > start && from! < end;
  const first = offsets.findIndex(overlaps);
  return first < 0 ? undefined : { start: first, end: offsets.findLastIndex(overlaps) + 1 };
}
