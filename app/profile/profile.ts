import type { DatasetStructure, StepLedger } from '../columns/dataset.js';
import type { Dtype } from '../columns/dtype.js';
import { detectGroups } from './groups.js';
import { longestOf, meanOf, percentileOf, type Histogram } from './histogram.js';
import { profileLabel, type LabelProfile } from './label-counts.js';
import { axisKinds, lengthStatistics, shapeOf, varyingAxes } from './length-statistics.js';

export interface AxisProfile {
  axis: number;
  /** A row holds lists of unequal lengths here. The figures are then of lists, not of rows. */
  jagged: boolean;
  min: number;
  max: number;
  mean: number;
  percentiles: { p50: number; p90: number; p95: number; p99: number };
  histogram: Histogram;
}

export interface ColumnProfile {
  name: string;
  dtype: Dtype;
  shape: (number | null)[];
  /** One for each axis that varies. */
  lengths: AxisProfile[];
  values: number;
  nullValues: number;
  nullLists: number;
  emptyLists: number;
  nans: number;
  infinities: number;
  /** Floats that the dtype rounds. */
  rounded: number;
  range?: [min: number, max: number];
}

export interface Profile {
  /** How many rows could be read. */
  rows: number;
  skipped: number;
  splits: { name: string; rows: number }[];
  columns: ColumnProfile[];
  /** Columns whose lengths agree in every row. */
  groups: string[][];
  /** What each step did, if the job has steps. The rest of the profile describes their output. */
  steps?: StepLedger[];
  /** Present where there is a label. */
  label?: LabelProfile;
}

export function makeProfile(data: DatasetStructure): Profile {
  const statistics = lengthStatistics(data, 'error');
  const kinds = statistics.map(axisKinds);
  const columns = data.columns.map(
    ({ name, dtype, nans, infinities, rounded, range }, column): ColumnProfile => {
      const { axes, values, nullValues, nullLists, emptyLists } = statistics[column]!;
      const lengths = varyingAxes(kinds[column]!).map((axis): AxisProfile => {
        const histogram = axes[axis]!.lengths;
        const at = (percent: number): number => percentileOf(histogram, percent);
        return {
          axis,
          jagged: kinds[column]![axis] === 'jagged',
          min: histogram[0]![0],
          max: longestOf(histogram),
          mean: meanOf(histogram),
          percentiles: { p50: at(50), p90: at(90), p95: at(95), p99: at(99) },
          histogram,
        };
      });
      const shape = shapeOf(kinds[column]!);
      return {
        name,
        dtype,
        shape,
        lengths,
        values,
        nullValues,
        nullLists,
        emptyLists,
        nans,
        infinities,
        rounded,
        range,
      };
    },
  );
  const splits = [...data.splitRows].map(([name, rows]) => ({ name, rows }));
  return {
    rows: splits.reduce((sum, { rows }) => sum + rows, 0),
    skipped: data.skipped,
    splits,
    columns,
    ...(data.steps && { steps: data.steps }),
    ...(data.labels && { label: profileLabel(data, data.labels) }),
    groups: detectGroups(data, statistics, kinds).map((group) =>
      group.map((column) => columns[column]!.name),
    ),
  };
}
