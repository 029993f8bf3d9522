// A part of a recording, which other columns of its row give in seconds.
import { quoted } from '../../base/wording.js';
import { columnIn, type Batch } from '../../columns/batch.js';
import { isText } from '../../columns/dtype.js';
import { partOf, type Clip } from '../../media/clip.js';
import { cellReader } from '../../values/cell.js';
import type { ColumnNames } from '../column-names.js';
import type { StepContext } from '../context.js';
import { columnName, type Fail } from '../kind.js';

/** A part may end this far past its clip, as times are rounded and decoders differ on lengths. */
const MOST_SECONDS_BEYOND = 0.5;
/** Kaldi's segments give this for the end of the recording. */
const TO_THE_END = -1;

export const PART_SETTINGS = {
  start: columnName
    .optional()
    .describe('the column of seconds at which a part of the recording starts'),
  end: columnName.optional().describe('the column of seconds at which it ends'),
  duration: columnName.optional().describe('the column of its length in seconds, in place of end'),
};

export type Part = { [Key in keyof typeof PART_SETTINGS]?: string };

function namesOf({ start, end, duration }: Part): string[] {
  return [start, end, duration].filter((name) => name !== undefined);
}

export function declareClips(names: ColumnNames, settings: Part & { column: string }): void {
  names.read(...namesOf(settings));
  names.replaceStruct(settings.column);
}

/** The columns that seem to give parts, by the names that NeMo, Kaldi and Lhotse use. */
export function guessPart({ columns }: StepContext): Part | undefined {
  const find = (pattern: RegExp): string | undefined =>
    columns.find(({ name, rank, dtype }) => pattern.test(name) && rank === 0 && !isText(dtype))
      ?.name;
  const start = find(/^(offset|(start|begin)(_?time)?)$/i);
  const [end, duration] = [find(/^end(_?time)?$/i), find(/^duration$/i)];
  return start === undefined
    ? undefined
    : { start, ...(end === undefined ? { duration } : { end }) };
}

/** Gives a row's part of its clip, or else reports the row. A null stands for the clip's own start or end. */
export type PartCutter = <Own extends Clip>(clip: Own, row: number) => Own | undefined;

/** Undefined where the step takes whole clips. */
export function partCutter(
  part: Part,
  context: StepContext,
): ((batch: Batch, fail: Fail) => PartCutter) | undefined {
  if (namesOf(part).length === 0) return undefined;
  if (part.end !== undefined && part.duration !== undefined)
    throw context.refusal('give end or duration, and not both.');
  for (const info of namesOf(part).map(context.column))
    if (info.rank > 0 || isText(info.dtype) || info.dtype === 'bool')
      throw context.unfit(info, 'a number of seconds in each row');
  return (batch, fail) => {
    const [startAt, endAt, durationAt] = [part.start, part.end, part.duration].map((name) => {
      const cellAt = name === undefined ? () => null : cellReader(columnIn(batch, name));
      return (row: number): number | undefined =>
        cellAt(row) === null ? undefined : Number(cellAt(row));
    });
    return (clip, row) => {
      const whole = clip.length / clip.rate;
      const start = startAt!(row) ?? 0;
      const given = endAt!(row) ?? start + (durationAt!(row) ?? whole - start);
      const end = given === TO_THE_END ? whole : given;
      if (start >= 0 && start < Math.min(end, whole) && end <= whole + MOST_SECONDS_BEYOND) {
        return partOf(clip, Math.round(start * clip.rate), Math.round(end * clip.rate));
      }
      const shown = (seconds: number): number => Number(seconds.toFixed(3));
      fail(
        row,
        `${namesOf(part).map(quoted).join(' and ')} ask for the part from ${shown(start)} s to ${shown(end)} s, of a recording of ${shown(whole)} s. Correct them or, if they are not seconds, convert them first with derive.`,
      );
      return undefined;
    };
  };
}
