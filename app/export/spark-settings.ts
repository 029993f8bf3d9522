// The settings that the Spark job in Python supports. This is an allowlist, so a pipeline with a
// newly added setting gets the job that runs Hemline itself.
import { isDeepStrictEqual } from 'node:util';
import { parseConfig, type Config } from '../config/schema.js';
import { flagName } from '../config/settings/table.js';

const ANY = 'any';

/** The values that are honoured, beside a setting's default. */
const HONOURED: { [Key in keyof Config]?: typeof ANY | Config[Key][] } = {
  sources: ANY,
  foundIn: ANY,
  edition: ANY,
  timeUnits: ANY,
  classNames: ANY,
  output: ANY,
  format: ['jsonl', 'parquet'],
  columns: ANY,
  dtype: ANY,
  detected: ANY,
  axes: ANY,
  badRows: ['skip'],
  nulls: ['fill', 'drop'],
  valid: ANY,
  strategy: ['pad', 'bucket', 'ragged', 'pack'],
  length: ANY,
  overflow: ['error', 'keep-start', 'keep-end', 'drop', 'split'],
  overlap: ANY,
  group: ANY,
  padSide: ['left'],
  padValue: ANY,
  buckets: ANY,
  widths: ANY,
  otherWidths: ANY,
  multipleOf: ANY,
  bucketBy: ANY,
  bucketCost: ANY,
  maxSegments: ANY,
  segmentSlots: ANY,
  store: ['compact'],
  maxRowsLost: ANY,
  maxValuesLost: ANY,
  maxPadding: ANY,
  split: ANY,
  splitByName: ANY,
  seed: ANY,
  name: ANY,
  shardSize: ANY,
  compression: ['gzip', 'zlib'],
  // These three choose how a machine works, and change no record.
  engine: ['native'],
  device: ['cpu'],
  threads: ANY,
};

/** The settings, as a pipeline spells them, that only Hemline itself can honour. */
export function unhonouredSettings(config: Config): string[] {
  const defaults = parseConfig({});
  return (Object.keys(config) as (keyof Config)[]).flatMap((key) => {
    // These are pinned along with the steps, which say enough.
    if (key === 'sourceTypes' && config.steps.length > 0) return [];
    const value = config[key];
    const honoured: typeof ANY | unknown[] = HONOURED[key] ?? [];
    if (honoured === ANY || honoured.includes(value) || isDeepStrictEqual(value, defaults[key]))
      return [];
    return flagName(key) + (honoured.length > 0 ? `: ${value as string}` : '');
  });
}
