// Which of a window's settings still apply once its files have other columns.
import { UsageError } from '../base/errors.js';
import { isWithin } from '../columns/names.js';
import { FORGET_COLUMNS } from '../config/advice.js';
import { BLANK_DRAFT, withFix, type Draft } from '../config/draft.js';
import type { StepItem } from '../config/step-item.js';
import { stepLines, stepsOfLines } from '../config/step-lines.js';
import { bucketAxes, withoutAxisNumber } from '../plan/shapes.js';
import { ColumnNames } from '../steps/column-names.js';
import type { Step } from '../steps/kind.js';
import { parseSteps } from '../steps/parse.js';

/** How many axes each of the files' columns has. */
export type Ranks = ReadonlyMap<string, number>;

const NO_WIDTHS = {
  widths: undefined,
  otherWidths: undefined,
  passedEdges: undefined,
  segmentSlots: undefined,
};
const NO_OVERFLOW = { overflow: undefined, lineOverflow: undefined, overlap: 0 };

/** Consent to lose rows or values was given for other data, so none of it is kept. */
export function forUnrelatedData(draft: Draft): Draft {
  const { badRows, nulls, unpad, steps, edition } = BLANK_DRAFT;
  return {
    ...withFix(draft, FORGET_COLUMNS),
    ...NO_WIDTHS,
    ...NO_OVERFLOW,
    badRows,
    nulls,
    unpad,
    steps,
    stepsOff: undefined,
    edition,
    // These say how the file is parsed, which is judged apart.
    names: draft.names,
    store: draft.store === 'padded' ? 'padded' : 'compact',
  };
}

/** Undefined for a step with wrong settings. It is kept, and reading says what is wrong with it. */
function stepOf(item: StepItem): Step | undefined {
  try {
    return parseSteps([item])[0];
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function after({ kind, settings }: Step, names: readonly string[]): ColumnNames {
  const columns = new ColumnNames(names);
  kind.columns(columns, settings);
  return columns;
}

/** Keeps each step that finds the columns which it found before. Also gives the columns that go. */
function fittingSteps(draft: Draft, earlier: string[], now: string[]): [Draft, gone: string[]] {
  const [had, has] = [new Set(earlier), new Set(now)];
  const lines = stepLines(draft).filter(({ item, isOn }) => {
    const step = isOn && stepOf(item);
    if (!step) return true;
    const [was, is] = [after(step, earlier), after(step, now)];
    const fits = [...is.namesMissed].every((name) => was.namesMissed.has(name));
    earlier = was.names;
    if (fits) now = is.names;
    for (const name of earlier) had.add(name);
    for (const name of now) has.add(name);
    return fits;
  });
  const gone = [...had].filter(
    (name) => !has.has(name) || (earlier.includes(name) && !now.includes(name)),
  );
  return [{ ...draft, ...stepsOfLines(lines) }, gone];
}

/** Takes out what names a column that is gone, or that now has other axes. The rest is kept. */
export function forOtherColumns(before: Draft, earlier: Ranks, now: Ranks): Draft {
  const alike = [...now.keys()].filter(
    (name) => (earlier.get(name) ?? now.get(name)) === now.get(name),
  );
  if ([...earlier.keys()].every((name) => alike.includes(name))) return before;
  const [draft, gone] = fittingSteps(before, [...earlier.keys()], alike);
  // A struct stays for as long as one of its fields does.
  const stays = (name: string): boolean =>
    !gone.some((own) => isWithin(own, name)) ||
    (!gone.includes(name) && alike.some((own) => isWithin(own, name)));
  const entries = <Value>(map: Map<string, Value>): Map<string, Value> =>
    new Map([...map].filter(([name]) => stays(name)));
  const ifItStays = (name?: string): string | undefined => (name && stays(name) ? name : undefined);
  const axisStays = (axis: string): boolean => stays(axis) && stays(withoutAxisNumber(axis));

  const length = { ...draft.length, named: entries(draft.length.named) };
  const bucketed = bucketAxes(draft.bucketBy, [...earlier.keys()]);
  // Widths that name no column are for the list with the most padding, which may be one that went.
  const keepsWidths =
    bucketed.length > 0
      ? bucketed.every(axisStays)
      : gone.every((name) => earlier.get(name) === 0 && !draft.transform.has(name)) ||
        (length.named.size > 0 && length.named.size === draft.length.named.size);
  const hasLimit =
    length.all !== undefined || length.named.size > 0 || (keepsWidths && draft.widths);
  const columns = draft.columns?.filter((name) => now.has(name) || stays(name));
  const group = draft.group?.map((names) => names.filter(stays)).filter(({ length: n }) => n > 1);
  const unpadBy = new Map(
    [...entries(draft.unpadBy)].filter(
      ([, rule]) => /value:/.test(rule) || stays(rule.slice(rule.indexOf(':') + 1)),
    ),
  );
  return {
    ...draft,
    columns: columns?.length ? columns : undefined,
    sourceTypes: entries(draft.sourceTypes),
    dtype: entries(draft.dtype),
    detected: draft.detected.filter(stays),
    timeUnits: entries(draft.timeUnits),
    classNames: entries(draft.classNames),
    verbatim: draft.verbatim.filter(stays),
    shape: entries(draft.shape),
    unpadBy,
    unpadValue: new Map([...draft.unpadValue].filter(([name]) => unpadBy.has(name))),
    transform: entries(draft.transform),
    stratify: ifItStays(draft.stratify),
    keepTogether: ifItStays(draft.keepTogether),
    label: ifItStays(draft.label),
    axes: draft.axes && entries(draft.axes),
    valid: draft.valid.filter(stays),
    length,
    group: draft.group?.length && !group!.length ? undefined : group,
    padValue: { ...draft.padValue, named: entries(draft.padValue.named) },
    ...([...(draft.otherWidths?.keys() ?? [])].some((axis) => !axisStays(axis)) && {
      otherWidths: undefined,
      widths: [...new Set(draft.widths)],
    }),
    ...(!keepsWidths && { ...NO_WIDTHS, bucketBy: undefined }),
    ...(!hasLimit && NO_OVERFLOW),
  };
}
