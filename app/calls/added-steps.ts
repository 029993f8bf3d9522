// Adds steps to a pipeline. An output's pipeline pins the types and widths of its columns, and those
// follow a column that the new steps rename, and go where the steps change or remove it.
import { parseConfig, writtenSettings, type Config, type Settings } from '../config/schema.js';
import type { StepItem } from '../config/step-item.js';
import { bucketAxes, withoutAxisNumber } from '../plan/shapes.js';
import { isUnchanged } from '../steps/column-names.js';
import { namesAfter } from '../steps/compile.js';
import { parseSteps } from '../steps/parse.js';

export function withPinsMoved(
  config: Config,
  steps: readonly StepItem[],
  pinned: readonly string[],
): Settings {
  const after = namesAfter(parseSteps(steps), pinned).columns;
  const newNames = new Map(after.filter(isUnchanged).map(({ name, source }) => [source, name]));
  const moved = <Value>(map: Map<string, Value>): Map<string, Value> =>
    new Map(
      [...map].flatMap(([name, value]) =>
        newNames.has(name) ? [[newNames.get(name)!, value]] : [],
      ),
    );
  const stays = (axis: string): boolean =>
    [axis, withoutAxisNumber(axis)].some((name) => newNames.get(name) === name);
  const keepsBuckets = [
    ...bucketAxes(config.bucketBy, pinned),
    ...(config.otherWidths?.keys() ?? []),
  ].every(stays);
  const hasNewLists = !after.every(isUnchanged);
  const changed: Config = {
    ...config,
    // What a column was pinned to be is now what it is read as, unless a step before changed it.
    sourceTypes: config.steps.length > 0 ? config.sourceTypes : typesAsRead(config),
    dtype: new Map([
      ...moved(config.dtype),
      ...[...config.dtype].filter(([name]) => config.shape.has(name)),
    ]),
    axes: moved(config.axes!),
    valid: config.valid.flatMap((name) => newNames.get(name) ?? []),
    length: { ...config.length, named: moved(config.length.named) },
    padValue: { ...config.padValue, named: moved(config.padValue.named) },
    group: hasNewLists
      ? undefined
      : config.group
          ?.map((names) => names.flatMap((name) => newNames.get(name) ?? []))
          .filter((names) => names.length > 1),
    // The transforms still run last, on whatever has become of their columns.
    transform: new Map(
      [...config.transform].flatMap(([name, chain]) => {
        const column =
          after.find(({ source }) => source === name) ?? after.find((own) => own.name === name);
        return column ? [[column.name, chain]] : [];
      }),
    ),
  };
  return {
    ...writtenSettings(changed, [
      'sourceTypes',
      'dtype',
      'axes',
      'valid',
      'length',
      'padValue',
      'group',
      'transform',
    ]),
    ...(!keepsBuckets && {
      buckets: config.widths?.length,
      widths: undefined,
      otherWidths: undefined,
      bucketBy: undefined,
    }),
  };
}

/** A pipeline without steps pins one schema, which is also the files' where nothing changes a column. */
export function typesAsRead({ dtype, axes, shape, transform }: Config): Config['sourceTypes'] {
  return new Map(
    [...dtype]
      .filter(([name]) => axes!.has(name) && !shape.has(name) && !transform.has(name))
      .map(([name, own]) => [name, [own, axes!.get(name)!.length]]),
  );
}

export function withAddedSteps(saved: Settings, steps: readonly StepItem[]): Settings {
  const config = parseConfig(saved);
  const added = parseConfig({ steps }).steps;
  return {
    ...saved,
    ...(config.axes && withPinsMoved(config, added, [...config.axes.keys()])),
    steps: [...config.steps, ...added],
  };
}
