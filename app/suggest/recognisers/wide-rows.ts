// A series in each row, with a column for each of its steps, as in the UCR archive.
import { findLabel, ID_NAME } from '../labels.js';
import { matrixSteps } from '../moment.js';
import { mention, type Offer } from '../offer.js';
import { scalarsOf, type Sample } from '../sample.js';
import { correlation, mean, spread } from '../statistics.js';

const LEAST_STEPS = 24;
const MOST_CHECKED = 50;

export function wideRows(sample: Sample): Offer[] {
  const columns = scalarsOf(sample);
  if (columns.length < LEAST_STEPS) return [];
  // The label and the id stand at either end.
  const inner = columns.slice(1, -1);
  const label = findLabel(sample, inner);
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
