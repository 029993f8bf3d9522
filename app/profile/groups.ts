// Finds the columns that vary together.
import type { DatasetStructure } from '../columns/dataset.js';
import {
  signatureOf,
  varyingAxes,
  type AxisKind,
  type ColumnStatistics,
} from './length-statistics.js';
import { measureAxes, NO_LIST } from './row-shapes.js';

interface Candidate {
  column: number;
  axis: number;
  signature: string;
  hasNullLists: boolean;
}

/**
 * Undefined if the lengths differ in some row. Otherwise, whether any row confirms that they agree,
 * by having a non-empty list in both.
 */
function compareRows(a: Int32Array, b: Int32Array): boolean | undefined {
  let shown = false;
  for (let row = 0; row < a.length; row++) {
    if (a[row] === NO_LIST || b[row] === NO_LIST) continue;
    if (a[row] !== b[row]) return undefined;
    shown ||= a[row]! > 0;
  }
  return shown;
}

/** The pairs of columns, as "earlier later", that agree in every row where both have a list. */
function agreeingButForNulls(
  data: DatasetStructure,
  candidates: readonly Candidate[],
): Set<string> {
  let pairs = candidates.flatMap((later, index) =>
    candidates
      .slice(0, index)
      .filter((earlier) => earlier.hasNullLists || later.hasNullLists)
      .map((earlier) => ({ earlier: earlier.column, later: later.column, shown: false })),
  );
  for (const { rows, columns } of data.structures()) {
    if (pairs.length === 0) break;
    const lengths = new Map(
      candidates.map(({ column, axis }) => [
        column,
        measureAxes(columns[column]!, rows, {})[axis]!.longest,
      ]),
    );
    pairs = pairs.flatMap((pair) => {
      const shown = compareRows(lengths.get(pair.earlier)!, lengths.get(pair.later)!);
      return shown === undefined ? [] : { ...pair, shown: shown || pair.shown };
    });
  }
  return new Set(
    pairs.filter(({ shown }) => shown).map(({ earlier, later }) => `${earlier} ${later}`),
  );
}

/**
 * The groups of columns, by index, whose first varying axes agree in every row. Null lists are
 * ignored, so a row with missing tags does not stop the tags from being grouped with their words.
 */
export function detectGroups(
  data: DatasetStructure,
  statistics: readonly ColumnStatistics[],
  kinds: readonly AxisKind[][],
): number[][] {
  const candidates = statistics.flatMap(({ axes, nullLists }, column) => {
    const [axis] = varyingAxes(kinds[column]!);
    return axis === undefined
      ? []
      : { column, axis, signature: signatureOf(axes[axis]!), hasNullLists: nullLists > 0 };
  });
  const agreeing = agreeingButForNulls(data, candidates);
  const groups: Candidate[][] = [];
  for (const candidate of candidates) {
    const agrees = ({ column, signature }: Candidate): boolean =>
      signature === candidate.signature || agreeing.has(`${column} ${candidate.column}`);
    const group = groups.find((members) => members.every(agrees));
    if (group) group.push(candidate);
    else groups.push([candidate]);
  }
  return groups
    .filter((group) => group.length > 1)
    .map((group) => group.map(({ column }) => column));
}
