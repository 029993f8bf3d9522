// What a column's values mean, where the values alone cannot show it.

/** The nanoseconds in each scale of time. */
const TIME_SCALES = {
  days: 86_400n * 10n ** 9n,
  seconds: 10n ** 9n,
  milliseconds: 10n ** 6n,
  microseconds: 10n ** 3n,
  nanoseconds: 1n,
} as const;
/** For an instant, a time of day and a duration. */
const TIME_ORIGINS = [' since 1970', ' since midnight', ''] as const;

type TimeScale = keyof typeof TIME_SCALES;
export type TimeUnit = `${TimeScale}${(typeof TIME_ORIGINS)[number]}`;

export const TIME_UNITS: TimeUnit[] = TIME_ORIGINS.flatMap((origin) =>
  Object.keys(TIME_SCALES).map((scale) => (scale + origin) as TimeUnit),
).filter((unit) => unit !== 'days since midnight');

export function partsOfUnit(unit: TimeUnit): { nanoseconds: bigint; origin: string } {
  const [scale, ...origin] = unit.split(' ');
  return { nanoseconds: TIME_SCALES[scale as TimeScale], origin: origin.join(' ') };
}

/** A file or a step may state these. */
export interface Traits {
  /** For dates, times and durations, which are held as integers. */
  timeUnit?: TimeUnit;
  /** The name of each class, by its id. */
  classNames?: string[];
  /** In hertz, for a column of audio samples. */
  sampleRate?: number;
  /** The step `image` made it, so its last axes are height, width and channels. */
  isImage?: boolean;
  /** The name of each place on the last axis. */
  features?: string[];
  /** The pad value, unless the user gives another. */
  padValue?: string | number | boolean;
  /** How many special tokens open and close each list. A cut keeps them. */
  ends?: [opening: number, closing: number];
}
