// Finds the jobs that some sources are for.
import type { Settings } from '../config/schema.js';
import type { Suggestion } from '../config/suggestion.js';
import type { Job } from '../system/job.js';
import { suggestionOf, type Offer } from './offer.js';
import { RECOGNISERS } from './recognisers/list.js';
import { readSample } from './sample.js';
import { tokenizerBeside } from './tokenizers.js';

const MOST_SUGGESTIONS = 5;

/** The best comes first. Paths stay relative if those of `source` are. */
export async function suggestionsFor(
  source: Settings,
  tokenizer: string | undefined,
  job: Job,
): Promise<Suggestion[]> {
  const sample = await readSample(source, job);
  const context = { tokenizer: tokenizer ?? tokenizerBeside(sample), job };
  const offers: Offer[] = [];
  for (const recognise of RECOGNISERS) offers.push(...(await recognise(sample, context)));
  return offers.slice(0, MOST_SUGGESTIONS).map((offer) => suggestionOf(sample, offer));
}
