// The settings that a Spark job supports. This is an allowlist, so a newly added setting is refused
// until it is listed here.
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../base/errors.js';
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

const OTHER_FORMAT = 'Write the data as Parquet or JSON Lines, and remove the setting.';
const BEFOREHAND = 'Do that in Spark first, and remove the setting.';
const OWN_FILES =
  'Write each split to files of its own in Spark first, and name those under split.';

const WAYS_OUT: { [Key in keyof Config]?: string } = {
  format: OTHER_FORMAT,
  delimiter: OTHER_FORMAT,
  header: OTHER_FORMAT,
  quotes: OTHER_FORMAT,
  decimal: OTHER_FORMAT,
  missing: OTHER_FORMAT,
  names: OTHER_FORMAT,
  encoding: OTHER_FORMAT,
  sheet: OTHER_FORMAT,
  verbatim: OTHER_FORMAT,
  shape: BEFOREHAND,
  unpad: BEFOREHAND,
  unpadBy: BEFOREHAND,
  unpadValue: BEFOREHAND,
  steps: BEFOREHAND,
  transform: BEFOREHAND,
  stratify: OWN_FILES,
  keepTogether: OWN_FILES,
  shuffle: 'Remove the setting, and shuffle in Spark first or with loader.load(shuffle=True).',
  label: 'Remove the setting. hemline plan gives the losses by label on a sample.',
  overwrite: 'Remove the setting, and have the job write a new folder.',
};

export function checkSparkSettings(config: Config): void {
  const defaults = parseConfig({});
  const refusals = (Object.keys(config) as (keyof Config)[]).flatMap((key) => {
    // These are pinned along with the steps, whose own refusal says enough.
    if (key === 'sourceTypes' && config.steps.length > 0) return [];
    const value = config[key];
    const honoured: typeof ANY | unknown[] = HONOURED[key] ?? [];
    if (honoured === ANY || honoured.includes(value) || isDeepStrictEqual(value, defaults[key]))
      return [];
    const setting = flagName(key) + (honoured.length > 0 ? `: ${value as string}` : '');
    return `A Spark job cannot honour ${setting}. ${WAYS_OUT[key] ?? 'Remove the setting, or use hemline run.'}`;
  });
  if (refusals.length > 0) throw new UsageError(refusals.join(' '));
}
