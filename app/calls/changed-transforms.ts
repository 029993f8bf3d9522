// An output's pipeline pins each column as its transforms left it. Under other transforms the column
// is another, so those pins go.
import { fingerprint } from '../config/forms.js';
import { parseConfig, writtenSettings, type Config, type Settings } from '../config/schema.js';
import { bucketAxes, withoutAxisNumber } from '../plan/shapes.js';
import { typesAsRead } from './added-steps.js';

/** These change a column's values, and leave its lengths alone. */
const KEEP_LENGTHS = ['normalize', 'vocab'];

export function withoutOutdatedPins(saved: Settings, transform: Settings['transform']): Settings {
  const config = parseConfig(saved);
  if (!config.axes) return saved;
  const [before, after] = [config.transform, parseConfig({ transform }).transform];
  const retyped = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => fingerprint(before.get(name)) !== fingerprint(after.get(name)),
  );
  const reshaped = retyped.filter((name) =>
    [...(before.get(name) ?? []), ...(after.get(name) ?? [])].some(
      ({ kind }) => !KEEP_LENGTHS.includes(kind),
    ),
  );
  // A tokenizer also spreads its words' tags over the tokens.
  const tags = (config.group ?? [])
    .filter((names) => names.some((name) => reshaped.includes(name)))
    .flat();
  const [untyped, unshaped] = [
    [...retyped, ...tags],
    [...reshaped, ...tags],
  ];
  const without = <Value>(map: Map<string, Value>, names: readonly string[]): Map<string, Value> =>
    new Map([...map].filter(([name]) => !names.includes(name)));
  const asRead = [...typesAsRead(config)].filter(([name]) => retyped.includes(name));
  const changed: Config = {
    ...config,
    sourceTypes:
      config.steps.length > 0 ? config.sourceTypes : new Map([...config.sourceTypes, ...asRead]),
    dtype: without(
      config.dtype,
      retyped.filter((name) => !config.shape.has(name)),
    ),
    padValue: { ...config.padValue, named: without(config.padValue.named, untyped) },
    axes: without(config.axes, unshaped),
    length: { ...config.length, named: without(config.length.named, unshaped) },
    group: unshaped.length > 0 ? undefined : config.group,
  };
  const axes = [
    ...bucketAxes(config.bucketBy, [...config.axes.keys()]),
    ...(config.otherWidths?.keys() ?? []),
  ];
  const keepsBuckets = axes.every(
    (axis) => !unshaped.includes(axis) && !unshaped.includes(withoutAxisNumber(axis)),
  );
  return {
    ...saved,
    ...writtenSettings(changed, ['sourceTypes', 'dtype', 'padValue', 'axes', 'length', 'group']),
    ...(!keepsBuckets &&
      config.widths && {
        buckets: config.widths.length,
        widths: undefined,
        otherWidths: undefined,
        bucketBy: undefined,
      }),
  };
}
