import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toDraft, toSettings, type Draft } from '../../app/config/draft.js';
import { parseConfig } from '../../app/config/schema.js';
import { assess } from '../../app/plan/assess.js';
import { asStructure } from '../../app/profile/distinct-shapes.js';
import { openSession } from '../../app/session/session.js';
import { binsOf, lengthScale, spansOf } from '../../renderer/chart/scale.js';
import { cellsOf } from '../../renderer/chart/shading.js';
import { layoutOf, type Layout } from '../../renderer/state/layout.js';
import {
  bestNewEdge,
  withAnotherBucket,
  withEdges,
  withLength,
  withMultiple,
  withNewEdge,
  withOptimal,
  withOverflow,
  withWidths,
} from '../../renderer/state/length-edits.js';
import { tracksOfColumn } from '../../renderer/state/tracks.js';
import { fileOf } from '../support/files.js';

type Edit = (draft: Draft, layout: Layout) => Draft;

const width = fc.integer({ min: 1, max: 45 });
const edits = fc.array(
  fc.oneof(
    fc.oneof(width, fc.constantFrom('max', { percentile: 80 })).map(
      (length): Edit =>
        (draft, layout) =>
          withLength(draft, layout, length),
    ),
    fc.array(width, { maxLength: 3 }).map(
      (edges): Edit =>
        (draft, layout) =>
          withEdges(
            draft,
            layout,
            edges.filter((edge) => edge < layout.line),
          ),
    ),
    fc.array(width, { minLength: 1, maxLength: 3 }).map(
      (widths): Edit =>
        (draft, layout) =>
          withWidths(draft, layout, widths),
    ),
    fc.integer({ min: 1, max: 5 }).map(
      (count): Edit =>
        (draft, layout) =>
          withOptimal(draft, layout, count),
    ),
    fc.constantFrom(1, 4).map(
      (multiple): Edit =>
        (draft) =>
          withMultiple(draft, multiple),
    ),
    fc
      .constantFrom('pad', 'bucket', 'ragged')
      .map((strategy): Edit => (draft) => ({ ...draft, strategy })),
    fc
      .constantFrom('keep-end', 'drop', 'split')
      .map((overflow): Edit => (draft) => ({ ...draft, overflow })),
  ),
  { maxLength: 8 },
);

/** Two columns with lengths from 1 to 37, which are one group unless `b` is shifted. */
async function scene(shiftOfB = 0) {
  const row = (at: number) => Array(1 + (((at * at) % 41) % 37)).fill(1);
  const text = Array.from({ length: 90 }, (_, at) =>
    JSON.stringify({ a: row(at), b: row(at + shiftOfB) }),
  ).join('\n');
  const first = toDraft({ sources: fileOf('rows.jsonl', text) });
  const { profile, structure, valueBytes } = await openSession().read({ draft: first }, {});
  const tracks = profile.columns.flatMap((column) =>
    tracksOfColumn(column, profile.rows, undefined),
  );
  const look = (draft: Draft, at = 0, pending = false) => {
    const assessment = assess(asStructure(structure!), draft, valueBytes);
    const layout = layoutOf(tracks[at % 2], tracks, draft, profile.groups, {
      assessment,
      pending,
    });
    return { layout, outcome: assessment.outcomes[draft.strategy] };
  };
  return { first, look };
}

test('after any edits the settings can be planned, and the shading is what the ledger counts', async () => {
  const { first, look } = await scene();
  fc.assert(
    fc.property(edits, (steps) => {
      const draft = steps.reduce((now, edit, at) => edit(now, look(now, at).layout), first);
      expect(() => parseConfig(toSettings(draft))).not.toThrow();
      const { layout, outcome } = look(draft);
      expect(outcome.problem).toBeUndefined();
      const { written, padding, cut, dropped } = outcome.plan!.ledger.columns[0];
      expect(layout.widths).toEqual(outcome.plan!.widths);
      expect(look(draft, 0, true).layout.limit).toBe(layout.limit);
      expect(cellsOf(layout.track.histogram, layout)).toEqual({
        real: written,
        padding,
        lost: cut + dropped,
      });
    }),
    { numRuns: 400 },
  );
});

test('a new edge goes where it saves the most', async () => {
  const { first, look } = await scene();
  const draft: Draft = { ...first, strategy: 'bucket', widths: [20, 40] };
  const { layout } = look(draft);
  const efficiency = (edge: number) =>
    look(withEdges(draft, layout, [20, edge])).outcome.plan!.efficiency;
  const best = Math.max(...Array.from({ length: 39 }, (_, at) => efficiency(at + 1)));
  expect(efficiency(bestNewEdge(layout, 1)!)).toBe(best);
});

test('an overflow that the line turned on is turned off again, and a chosen one stays', async () => {
  const { first, look } = await scene();
  const inAndOut = (draft: Draft) =>
    ([10, 20, 'max'] as const).reduce((now, to) => withLength(now, look(now).layout, to), draft);
  expect(inAndOut(first).overflow).toBeUndefined();
  expect(inAndOut(withOverflow(first, 'keep-start')).overflow).toBe('keep-start');
  expect(inAndOut(toDraft({ ...toSettings(first), overflow: 'keep-start' })).overflow).toBe(
    'keep-start',
  );
  const cut = withLength(first, look(first).layout, 10);
  expect(inAndOut(withOverflow(withOverflow(cut, 'drop'), 'keep-start')).overflow).toBe(
    'keep-start',
  );
});

test.each(['pad', 'bucket', 'pack', 'ragged'] as const)(
  'under %s, the edges that the line passes return with it',
  async (strategy) => {
    const { first, look } = await scene();
    const move = (draft: Draft, to: number) => withLength(draft, look(draft).layout, to);
    const low = move({ ...first, strategy, widths: [8, 16, 24, 37] }, 12);
    expect(low).toMatchObject({ widths: [8, 12], passedEdges: [16, 24] });
    expect(move(low, 20)).toMatchObject({ widths: [8, 16, 20], passedEdges: [24] });
    expect(move(move(low, 16), 37)).toMatchObject({
      widths: [8, 16, 24, 37],
      passedEdges: undefined,
    });
    expect(move(withWidths(low, look(low).layout, [5, 10]), 37).widths).toEqual([5, 37]);
  },
);

test('on two axes a new edge lessens the padding, and no edit loses the second axis', async () => {
  const { first, look } = await scene(7);
  const start: Draft = { ...first, strategy: 'bucket', bucketBy: 'a,b', buckets: 4 };
  const planned = (draft: Draft) => {
    parseConfig(toSettings(draft));
    const plan = look(draft).outcome.plan!;
    expect(plan.second).toBe(1);
    return plan;
  };
  const another: Edit = (draft, { grid }) => withAnotherBucket(draft, grid!);
  const edge: Edit = (draft, layout) => withNewEdge(draft, layout, 3);
  let draft = start;
  for (const edit of [another, another, edge, another]) {
    const next = edit(draft, look(draft).layout);
    expect(planned(next).efficiency).toBeGreaterThan(planned(draft).efficiency);
    draft = next;
  }
  expect(look(draft).layout.edges).toContain(3);

  // An output's pipeline fixes both widths of each bucket.
  const { buckets } = planned(draft);
  const [widths, others] = [0, 1].map((axis) => buckets.map((own) => own.widths[axis]));
  const pinned = { ...draft, buckets: undefined, widths, otherWidths: new Map([['b', others]]) };
  for (const next of [
    withLength(pinned, look(pinned).layout, 35),
    withLength(pinned, look(pinned, 1).layout, 35),
    withEdges(pinned, look(pinned).layout, [10]),
    withMultiple(pinned, 2),
  ])
    expect(planned(next).buckets).toHaveLength(buckets.length);
});

test.each<[string, number, Partial<Draft>]>([
  ['a pack', 0, { strategy: 'pack', maxSegments: 2 }],
  ['an axis that the buckets do not follow', 7, { strategy: 'bucket', bucketBy: 'b' }],
])('the bars show the padding of %s', async (_, shift, settings) => {
  const { first, look } = await scene(shift);
  const { layout, outcome } = look({ ...first, ...settings });
  const { padding } = outcome.plan!.ledger.columns[0];
  expect(padding).toBeGreaterThan(0);
  expect(cellsOf(layout.track.histogram, layout).padding).toBeCloseTo(padding);
});

test('the bars hold each length in view once, on either scale', () => {
  const counts = fc
    .uniqueArray(fc.nat(100_000))
    .map((lengths) =>
      lengths.toSorted((a, b) => a - b).map((length): [number, number] => [length, 2]),
    );
  fc.assert(
    fc.property(
      counts,
      fc.nat(500),
      fc.nat(100_000),
      fc.boolean(),
      (histogram, from, span, log) => {
        const spans = spansOf(lengthScale([from, from + span], log, 600), 75);
        expect(spans.length).toBeLessThanOrEqual(120);
        expect(binsOf(histogram, spans).flatMap(({ lengths }) => lengths)).toEqual(
          histogram.filter(([length]) => length >= from && length <= from + span),
        );
      },
    ),
  );
});
