import type { Batch, Structure } from './batch.js';
import type { Dataset } from './dataset.js';
import { selectColumns } from './names.js';

/** The same rows, with the columns that a `columns` setting keeps. */
export function narrow<Data extends Dataset>(
  dataset: Data,
  names: readonly string[] | undefined,
): Data {
  if (!names) return dataset;
  const columns = selectColumns(dataset.columns, names);
  const places = columns.map((column) => dataset.columns.indexOf(column));
  const pick = <Part extends Structure>(batch: Batch<Part>): Batch<Part> => ({
    ...batch,
    columns: places.map((place) => batch.columns[place]!),
  });
  function* each<Part extends Structure>(batches: Iterable<Batch<Part>>): Generator<Batch<Part>> {
    for (const batch of batches) yield pick(batch);
  }
  return {
    ...dataset,
    columns,
    structures: () => each(dataset.structures()),
    batches: () => each(dataset.batches()),
    batchAt: (index: number) => pick(dataset.batchAt(index)),
  };
}
