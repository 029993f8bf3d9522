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
  withEdges,
  withLength,
  withMultiple,
  withOptimal,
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

/** Two columns of one group, with lengths from 1 to 37. */
async function scene() {
  const row = (at: number) => Array(1 + (((at * at) % 41) % 37)).fill(1);
  const text = Array.from({ length: 90 }, (_, at) =>
    JSON.stringify({ a: row(at), b: row(at) }),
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
