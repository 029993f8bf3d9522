// Finds the jobs that some sources are for.
import type { Settings } from '../config/schema.js';
import type { Suggestion } from '../config/suggestion.js';
import type { Job } from '../system/job.js';
import { suggestionOf, type Offer } from './offer.js';
import { CELL_CHECKS } from './readings/cells.js';
import { settleFiles } from './readings/folders.js';
import { RECOGNISERS } from './recognisers/list.js';
import { rowsAsTheyAre } from './recognisers/ready.js';
import { readSample } from './sample.js';
import { tokenizerBeside } from './tokenizers.js';

const MOST_SUGGESTIONS = 5;

/** The best comes first. Paths stay relative if those of `source` are. */
export async function suggestionsFor(
  source: Settings,
  tokenizer: string | undefined,
  job: Job,
): Promise<Suggestion[]> {
  let sample = await readSample(await settleFiles(source, job), job);
  for (const check of CELL_CHECKS) {
    const change = check(sample);
    if (change) sample = await readSample({ ...sample.settings, ...change }, job);
  }
  const { badRow } = sample;
  if (badRow && source.badRows !== 'skip')
    job.notice(
      `${badRow.place}: ${badRow.problem} Each of these jobs stops at that row, unless you mend it or pass --bad-rows skip.`,
    );
  const context = { tokenizer: tokenizer ?? tokenizerBeside(sample), job };
  const offers: Offer[] = [];
  for (const recognise of RECOGNISERS) {
    await job.pause();
    offers.push(...(await recognise(sample, context)));
    if (offers.some(({ isFinal }) => isFinal)) break;
  }
  const likely = offers.filter(({ isDoubtful }) => !isDoubtful);
  return [
    ...(likely.length > 0 ? likely : [rowsAsTheyAre(sample)]),
    ...offers.filter(({ isDoubtful }) => isDoubtful),
  ]
    .slice(0, MOST_SUGGESTIONS)
    .map((offer) => suggestionOf(sample, offer));
}
