// Which columns hold running text.
import type { Offer } from './offer.js';
import { scalarsOf, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';
import { mean } from './statistics.js';

const LEAST_WORDS = 2.5;

export function isProse(column: SampledColumn): boolean {
  return column.words >= LEAST_WORDS;
}

/** Text that is new in most rows, unlike the names of products or classes. */
export function isFreeText(column: SampledColumn): boolean {
  return isProse(column) && column.distinct * 2 > column.values.length;
}

/** The columns with one text in each row, in their order. */
export function proseOf(sample: Sample): SampledColumn[] {
  return scalarsOf(sample).filter(isProse);
}

/** The column that has the most text. */
export function mainTextOf(sample: Sample): SampledColumn | undefined {
  return proseOf(sample).toSorted((a, b) => mean(b.lengths) - mean(a.lengths))[0];
}

/** Whether the text is a remark beside columns of numbers, as a passenger's name is. */
export function isAside(sample: Sample, text: SampledColumn): boolean {
  const numbers = scalarsOf(sample).filter((own) => own.isNumeric && own.distinct > 2);
  return text.words < 7 && numbers.length >= 3;
}

/** A table that has free text is more likely for that text than for these offers. */
export function besideText(sample: Sample, offers: Offer[]): Offer[] {
  if (!sample.columns.some(isFreeText)) return offers;
  return offers.map((offer) => ({ ...offer, isDoubtful: true }));
}
