// What a user should know about a plan.
import { IGNORED_LABEL } from '../base/conventions.js';
import { counted, grouped, listed, quoted, shellWord } from '../base/wording.js';
import type { DrawnShare } from '../columns/dataset.js';
import type { Notice } from '../config/advice.js';
import { noticeUnevenLoss } from './losses.js';
import type { PlanInput } from './shapes.js';
import { strategyFor } from './strategies/list.js';
import { raggedAxes, type Plan, type Rules } from './types.js';

/**
 * Warns when a fixed-length column is cut and others of the same length are not. Fixed-length lists
 * are not detected as a group, yet they may well be aligned, as ids and labels are.
 */
function noticeLoneCuts({ columns, dimensions }: Rules, { statistics }: PlanInput): Notice[] {
  return columns.flatMap(({ name, dimensions: [dimension] }, index) => {
    const [only, another] = statistics[index]!.axes[0]?.lengths ?? [];
    const limit = dimensions[dimension ?? -1]?.limit ?? Infinity;
    if (!only || another || only[0] <= limit) return [];
    const alike = columns.filter(({ shape }) => shape[0] === only[0]).map((column) => column.name);
    if (alike.length === 0) return [];
    const groups = dimensions.map(({ members }) =>
      members
        .filter(
          (member) =>
            raggedAxes(columns.find((own) => own.name === member.column)!)[0] === member.axis,
        )
        .map(({ column }) => column),
    );
    const group = groups
      .map((names) => (names.includes(name) ? [...names, ...alike] : names))
      .filter((names) => names.length > 1);
    return {
      text: `${quoted(name)} is shortened, but not ${listed(alike.map(quoted))}, of the same length. If they are aligned, name them with --group.`,
      fixes: [{ label: 'Cut them together', change: { group } }],
    };
  });
}

/**
 * Warns of a split that is far from its target size. Rows with the same `keep-together` value stay
 * in one split, so a few common values can cause that.
 */
function noticeShares({ keepTogether }: Plan, shares: readonly DrawnShare[]): Notice[] {
  return shares
    .filter(
      ({ rows, drawn }) =>
        keepTogether !== undefined && Math.abs(drawn - rows) > Math.max(1, rows / 10),
    )
    .map(({ name, rows, drawn }) => ({
      text: `With rows kept together by ${quoted(keepTogether!)}, ${name} has ${counted(drawn, 'row')}, not ${grouped(rows)}.`,
    }));
}

function noticeValues({ columns }: Plan, { data }: PlanInput, pads: boolean): Notice[] {
  return data.columns.flatMap(({ name, nans, infinities, hasIgnoredLabels }, index) => {
    const { padValue, shape, valid } = columns[index]!;
    const notices: Notice[] = [];
    if (nans + infinities > 0)
      notices.push({
        text: `${quoted(name)} has ${counted(nans + infinities, 'NaN or infinite value')}. They are written as they are, and one is enough to make a loss NaN.`,
        column: name,
        rows: { kind: 'not-finite', column: name },
      });
    const isPadded = valid || (pads && shape.includes(null));
    if (hasIgnoredLabels && isPadded && padValue !== IGNORED_LABEL)
      notices.push({
        text: `${quoted(name)} marks the labels to ignore with ${IGNORED_LABEL}, but is padded with ${padValue}, which a loss takes for a class. Pass --pad-value ${shellWord(`${name}=${IGNORED_LABEL}`)}.`,
        column: name,
      });
    return notices;
  });
}

function noticeEmptySplits(plan: Plan): Notice[] {
  return plan.splits
    .filter(({ records }) => records.every((count) => count === 0))
    .map(({ name }) => ({ text: `The split ${name} has no records.` }));
}

/** The notices that only all of a job's rows can give, and not those of one part. */
export function noticesOfTotals(plan: Plan, shares: readonly DrawnShare[] = []): Notice[] {
  return [
    ...noticeEmptySplits(plan),
    ...noticeShares(plan, shares),
    ...noticeUnevenLoss(plan.losses),
  ];
}

export function noticesFor(plan: Plan, input: PlanInput): Notice[] {
  return [
    ...(strategyFor(plan).notices?.(plan, input) ?? []),
    ...noticeLoneCuts(plan, input),
    ...noticeValues(plan, input, strategyFor(plan).pads),
    ...(input.data.part ? [] : noticesOfTotals(plan, input.data.shares)),
  ];
}
