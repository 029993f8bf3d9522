// The config that the files are read with. Many settings speak of a column as the steps leave it,
// and reading must not act on those.
import { CATEGORY_SETTINGS } from '../columns/batch.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { isFloat } from '../columns/dtype.js';
import { isSelected } from '../columns/names.js';
import { mapValues } from '../config/forms.js';
import type { Config } from '../config/schema.js';
import type { Medium } from '../sources/media/media.js';

/** Where the files are clips, images or annotations, a column of this name holds paths. */
export interface MediaSources {
  medium?: Medium;
  areAnnotated?: boolean;
}

/** What the steps mean for reading. A job without any has the defaults. */
export interface StepEffects {
  /** The names under which the result has other values than the files do. */
  replaced: ReadonlySet<string>;
  /** The settings among `label`, `stratify` and `keep-together` that name a column of a later point. */
  codedLater: readonly (typeof CATEGORY_SETTINGS)[number][];
}

export const NO_EFFECTS: StepEffects = { replaced: new Set(), codedLater: [] };

/** The columns that a setting needs, although `columns` may leave them out. */
function auxiliaryColumns(config: Config): string[] {
  return [
    ...[...config.shape]
      .filter(([name]) => isSelected(name, config.columns))
      .flatMap(([, shape]) => ('column' in shape ? shape.column : [])),
    ...[...config.unpadBy].flatMap(
      ([, rule]) => /^(?:mask|like|(?:left-)?length):(.*)/s.exec(rule)?.[1] ?? [],
    ),
    ...CATEGORY_SETTINGS.flatMap((setting) => config[setting] ?? []),
  ];
}

/** `extra` are further columns to read. Those, and the auxiliary ones, come after the chosen columns. */
export function readingConfig(
  given: Config,
  { replaced, codedLater }: StepEffects,
  extra: readonly string[] = [],
): Config {
  const config: Config = {
    ...given,
    ...Object.fromEntries(codedLater.map((key) => [key, undefined])),
  };
  const ofSource = <Value>(map: Map<string, Value>): Map<string, Value> =>
    new Map([...map].filter(([name]) => !replaced.has(name) && !config.shape.has(name)));
  const more = [...auxiliaryColumns(config), ...extra].filter(
    (name) => !isSelected(name, config.columns),
  );
  const { sourceTypes } = config;
  // A step may change a column's axes without replacing it, so only `source-types` can speak of those.
  const hasSteps = config.steps.length > 0;
  const axes = new Map([
    ...mapValues(sourceTypes, ([, rank]) => Array<'jagged'>(rank).fill('jagged')),
    ...(hasSteps || !config.axes ? [] : ofSource(config.axes)),
  ]);
  return {
    ...config,
    columns: config.columns && [...config.columns, ...new Set(more)],
    dtype: new Map([...mapValues(sourceTypes, ([dtype]) => dtype), ...ofSource(config.dtype)]),
    axes: axes.size > 0 ? axes : undefined,
    length: { ...config.length, named: hasSteps ? new Map() : ofSource(config.length.named) },
  };
}

/** Adds what the steps must know of a column that has just been read. */
export function withTraits(
  info: ColumnInfo,
  config: Config,
  { replaced }: StepEffects,
  { medium, areAnnotated }: MediaSources,
): ColumnInfo {
  if (info.name === medium) return { ...info, undecoded: medium };
  // The number of boxes varies, even where these images all have the same.
  if (areAnnotated && info.rank > 0)
    return {
      ...info,
      sequenceAxes: ['varying'],
      sharesPadValue: info.dtype !== 'string',
      boxesOf: info.rank === 2 ? medium : undefined,
    };
  const asked = replaced.has(info.name) ? undefined : config.dtype.get(info.name);
  return info.narrowsTo && asked && isFloat(asked) ? { ...info, narrowsTo: asked } : info;
}
