import { existsSync } from 'node:fs';
import path from 'node:path';
import { toDraft } from '../config/draft.js';
import type { Settings } from '../config/schema.js';
import { sourceSettings, type Suggestion } from '../config/suggestion.js';
import { locateTokenizer } from '../config/transforms.js';
import { suggestionsFor } from '../suggest/suggest.js';
import { Job, type JobOptions } from '../system/job.js';
import { isAddress, withHome } from '../system/local-path.js';
import { explained } from '../system/os-errors.js';
import { mapPaths } from './draft-paths.js';

export interface SuggestSettings extends Settings {
  /** The file, folder or Hub name of the tokenizer, for the jobs that need one. */
  tokenizer?: string;
}

export interface Suggested {
  /** The best comes first. */
  suggestions: Suggestion[];
  notices: string[];
}

function absolute(file: string): string {
  return isAddress(file) ? file : path.resolve(withHome(file));
}

/** `suggest`, with `locate` applied to each path that it is given. */
export function suggestAt(
  locate: (path: string) => string,
  { tokenizer, ...settings }: SuggestSettings,
  options?: JobOptions,
): Promise<Suggested> {
  return explained(async () => {
    const config = mapPaths(toDraft(settings), locate);
    const job = new Job(options, config.threads);
    // A folder's name may also read as a model's, and the folder then counts.
    const given = tokenizer && existsSync(tokenizer) ? locate(tokenizer) : tokenizer;
    const located = given ? locateTokenizer(given, locate) : undefined;
    const suggestions = await suggestionsFor(sourceSettings(config), located, job);
    return { suggestions, notices: job.notices };
  });
}

/**
 * The jobs that a sample of the sources seems to be for, each as a whole pipeline with absolute
 * paths. Of `settings`, only those that say how the files are read count. It writes nothing.
 */
export function suggest(settings: SuggestSettings, options?: JobOptions): Promise<Suggested> {
  return suggestAt(absolute, settings, options);
}
