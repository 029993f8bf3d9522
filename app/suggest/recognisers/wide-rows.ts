// A series in each row, with a column for each of its steps, as in the UCR archive.
import { isFloat } from '../../columns/dtype.js';
import { classIds, classLabel, findLabel, ID_NAME, type Label } from '../labels.js';
import { matrixSteps } from '../moment.js';
import { mention, type Offer } from '../offer.js';
import { scalarsOf, type Sample } from '../sample.js';
import type { SampledColumn } from '../sampled-column.js';
import { correlation, mean, spread } from '../statistics.js';

const LEAST_STEPS = 24;
const MOST_CHECKED = 50;

/** The UCR archive writes a series' class as a float, such as `1.0000000e+00`. */
function classAsFloat(sample: Sample, columns: readonly SampledColumn[]): Label | undefined {
  const [column, other] = columns.filter(
    ({ info, values }) => isFloat(info.dtype) && values.every(Number.isInteger),
  );
  if (!column || other || ![columns[0], columns.at(-1)].includes(column)) return undefined;
  if (column.hasGaps || column.distinct * 2 > sample.rows) return undefined;
  const { name } = column;
  // `vocab` takes no floats, so the class is first turned into text.
  const asText = { template: { into: name, text: `{${name}}` } };
  return { ...classLabel(sample, column), steps: [asText, classIds(sample, column, true)] };
}

export function wideRows(sample: Sample): Offer[] {
  const columns = scalarsOf(sample);
  if (columns.length < LEAST_STEPS) return [];
  // The label and the id stand at either end.
  const inner = columns.slice(1, -1);
  const label = classAsFloat(sample, columns) ?? findLabel(sample, inner);
  const column = label?.kind === 'class' ? label.columns[0] : undefined;
  const steps = columns.filter((own) => own !== column && own.isNumeric && !own.isNamed(ID_NAME));
  // Columns that measure different things have their own names, and not one name with a number.
  const stems = new Set(steps.map(({ name }) => name.replace(/\d+/g, '')));
  if (steps.length < LEAST_STEPS || stems.size > 1 || !column) return [];
  const smoothness = spread([...sample.fileOfRow.keys()], MOST_CHECKED).map((row) => {
    const numbers = steps.map(({ cells }) => Number(cells[row] ?? NaN)).filter(Number.isFinite);
    return correlation(numbers.slice(1), numbers.slice(0, -1));
  });
  if (mean(smoothness) < 0.6) return [];
  const [stack, select] = matrixSteps(sample, steps, [label!.name]).steps;
  return [
    {
      title: 'Classify the series in each row',
      reason: `${mention(...steps)} change little from one to the next, and ${label!.evidence}. Each example has them as one list.`,
      steps: [stack!, select!, ...label!.steps],
      keeps: [...steps, column],
      settings: { strategy: 'pad' },
      shares: { examples: sample.totalRows, stratify: label!.stratify },
    },
  ];
}
