// What a recogniser gives, and how that becomes a whole pipeline.
import { quoted } from '../base/wording.js';
import type { Settings } from '../config/schema.js';
import type { StepItem } from '../config/step-item.js';
import type { Suggestion } from '../config/suggestion.js';
import type { Job } from '../system/job.js';
import { hasOwnSplits, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';

/** With fewer examples than these, nothing is held out, or nothing for a test. */
const LEAST_EXAMPLES = { validation: 5, test: 30 };

export interface Offer {
  title: string;
  reason: string;
  steps: StepItem[];
  /** The layout, and any other setting that the job needs. The strategy is `bucket` by default. */
  settings?: Settings;
  /** The columns whose nulls would reach the result. */
  keeps?: readonly SampledColumn[];
  /**
   * How many examples there are when the shares are drawn, and how they are drawn. It is absent
   * where a step makes the splits.
   */
  shares?: { examples: number } & Pick<Settings, 'stratify' | 'keepTogether'>;
  tokenizer?: string;
  /** The data fits it, but is more likely for something else, so it comes after the other offers. */
  isDoubtful?: boolean;
  /** The evidence is so plain that the later recognisers are not asked. */
  isFinal?: boolean;
}

export interface Context {
  /** The tokenizer that the user named, or that lies beside the data. */
  tokenizer?: string;
  job: Job;
}

/** Gives the jobs that fit a sample, the best first, or none. */
export type Recogniser = (sample: Sample, context: Context) => Offer[] | Promise<Offer[]>;

export function namesOf(columns: readonly Pick<SampledColumn, 'name'>[]): string[] {
  return columns.map(({ name }) => name);
}

/** Such as `"a", "b" and "c"`, or for many `"a", "b" and 19 more`. */
export function mention(...columns: Pick<SampledColumn, 'name'>[]): string {
  const names = namesOf(columns).map(quoted);
  if (names.length > 3) names.splice(2, Infinity, `${names.length - 2} more`);
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join();
}

/** A column's name as an expression spells it. */
export function term({ name }: Pick<SampledColumn, 'name'>): string {
  const isBare = /^[a-z_]\w*$/i.test(name) && !/^(and|or|not|in|is|null|true|false)$/i.test(name);
  return isBare ? name : `\`${name}\``;
}

/** A name for a new column that none of the sample's has. */
export function freeName({ columns }: Sample, wanted: string): string {
  let name = wanted;
  for (let count = 2; namesOf(columns).includes(name); count++) name = `${wanted}${count}`;
  return name;
}

function splitSettings(sample: Sample, { shares }: Offer): Settings {
  if (!shares || hasOwnSplits(sample) || shares.examples < LEAST_EXAMPLES.validation) return {};
  const { examples, ...drawing } = shares;
  const split: Settings['split'] =
    examples < LEAST_EXAMPLES.test
      ? { train: 0.8, validation: 0.2 }
      : { train: 0.8, validation: 0.1, test: 0.1 };
  return { split, ...drawing };
}

export function suggestionOf(sample: Sample, offer: Offer): Suggestion {
  const { title, reason, steps, keeps = [], tokenizer } = offer;
  const settings: Settings = {
    ...sample.settings,
    steps: steps.length > 0 ? steps : undefined,
    ...splitSettings(sample, offer),
    nulls: keeps.some(({ hasNulls }) => hasNulls) ? 'fill' : undefined,
    strategy: 'bucket',
    shuffle: true,
    ...offer.settings,
  };
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return { title, reason, settings: Object.fromEntries(given), ...(tokenizer && { tokenizer }) };
}
