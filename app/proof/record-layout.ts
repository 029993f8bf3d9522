// Where a record's real cells and its padding lie, by the lengths that it states.
import type { Manifest } from '../folder/manifest.js';
import type { Features } from './features.js';

export type Range = [start: number, end: number];

export const product = (lengths: readonly (number | null)[]): number =>
  lengths.reduce<number>((all, length) => all * (length ?? 1), 1);

/** Where a column's real cells and padding lie in one record, as offsets from its first cell. */
interface Layout {
  real: Range[];
  padding: Range[];
  lengths: number[];
  stated?: number[];
}

export function layoutOf(
  { plan, storage }: Manifest,
  index: number,
  bucket: number,
  features: Features,
  record: number,
  fail: (problem: string) => never,
): Layout {
  const column = plan.columns[index]!;
  const { values, padding, segments } = storage.columns[index]!;
  const slotted = plan.packing !== undefined && !segments;
  const shape = slotted ? [null, ...column.shape] : column.shape;
  const dimensions = slotted ? [plan.dimensions.length] : column.dimensions;
  const widths = shape.map(
    (length, axis) => length ?? plan.buckets[bucket]!.widths[dimensions[axis]!]!,
  );
  const varying = [...shape.keys()].filter((axis) => shape[axis] === null);
  const last = varying.at(-1) ?? -1;
  const isPadded = padding !== undefined && !storage.compact;
  const left = plan.padSide === 'left' && !slotted;
  const { starts } = features.tensor(values);
  const cells = starts[record + 1]! - starts[record]!;

  const storedShape =
    values.shapeKey === undefined ? undefined : features.ints(values.shapeKey, record);
  const storedLists = (values.rowLengthKeys ?? []).map((key) => features.ints(key, record));
  const stated = padding
    ? features.ints(padding.length, record)
    : storedShape && varying.map((axis) => storedShape[axis]!);
  const paddedLists = new Map(
    padding?.rowLengths.map(({ axis, name }) => [axis, features.ints(name, record)]),
  );
  const layout: Layout = { real: [], padding: [], lengths: [], stated };
  /** By axis, the length of each list as it is stored. */
  const lists = shape.map((): number[] => []);
  let cursor = 0;
  const take = (ranges: Range[], count: number): void =>
    void ranges.push([cursor, (cursor += count)]);

  // `list` counts the lists on this axis, padding included.
  const walk = (axis: number, list: number): void => {
    const length =
      shape[axis] ??
      paddedLists.get(axis)?.[list] ??
      stated?.[varying.indexOf(axis)] ??
      (axis > 0 ? storedLists[axis - 1]?.[lists[axis]!.length] : storedLists[0]?.length) ??
      cells / product(shape);
    const spare = padding ? widths[axis]! - length : 0;
    if (!Number.isInteger(length) || length < 0 || spare < 0)
      fail('has a length that its shape cannot hold');
    if (paddedLists.has(axis)) paddedLists.get(axis)![list] = 0;
    if (shape[axis] === null) layout.lengths.push(length);
    lists[axis]!.push(length);
    if (isPadded && left) take(layout.padding, spare * product(widths.slice(axis + 1)));
    if (axis === last) take(layout.real, length * product(shape.slice(axis + 1)));
    else
      for (let item = 0; item < length; item++)
        walk(axis + 1, list * widths[axis]! + (left ? spare : 0) + item);
    if (isPadded && !left) take(layout.padding, spare * product(widths.slice(axis + 1)));
  };
  if (last < 0) take(layout.real, product(shape));
  else walk(0, 0);

  if (cursor !== cells) fail('has more or fewer cells than its lengths say');
  if ([...paddedLists.values()].some((lengths) => lengths.some((length) => length !== 0)))
    fail('gives a length to a list of padding');
  const wholeShape = isPadded
    ? widths
    : shape.map((length, axis) => length ?? stated?.[varying.indexOf(axis)]);
  const listsOn = (axis: number): number[] =>
    isPadded ? Array<number>(product(widths.slice(0, axis))).fill(widths[axis]!) : lists[axis]!;
  if (
    (storedShape ?? wholeShape).join() !== wholeShape.join() ||
    storedLists.some((own, level) => own.join() !== listsOn(level + 1).join())
  )
    fail('has a stored shape that does not match its lengths');
  return layout;
}
