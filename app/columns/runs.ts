/** One run for each record, where record r holds the values from ends[r] to ends[r + 1]. */
export function denseRuns(ends: Int32Array): { runs: Int32Array; firstRuns: Int32Array } {
  const runs = new Int32Array((ends.length - 1) * 2);
  const firstRuns = new Int32Array(ends.length);
  for (let record = 0; record < ends.length - 1; record++) {
    runs[record * 2] = ends[record]!;
    runs[record * 2 + 1] = ends[record + 1]! - ends[record]!;
    firstRuns[record + 1] = record + 1;
  }
  return { runs, firstRuns };
}
