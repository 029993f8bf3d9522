// Asks which jobs the open data seems to be for, and takes one when the user says so.
import { useMemo } from 'react';
import { create } from 'zustand';
import type { Problem } from '../../app/base/errors.js';
import { toDraft, type Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import { sourceSettings, withSuggestion, type Suggestion } from '../../app/config/suggestion.js';
import type { Input } from '../../app/session/api.js';
import { host } from '../host/connection.js';
import { change } from '../state/history.js';
import { attempt } from '../state/opening.js';
import { getState, useStore } from '../state/store.js';
import { useCall } from '../state/use-call.js';

/** The tokenizer that the user has named. It holds for the files that are opened later, too. */
export const useTokenizer = create<{ tokenizer?: string }>(() => ({}));

export interface Offered {
  /** Absent until the first answer about these files. */
  suggestions?: Suggestion[];
  /** The one whose examples the draft makes. */
  taken?: Suggestion;
  problem?: Problem;
  pending: boolean;
  take: (suggestion: Suggestion) => void;
}

function filesOf({ sources, split }: Input<'suggest'>): string {
  return fingerprint([sources, split]);
}

/** Equal for two drafts that make the same examples, though their layouts may differ. */
function examplesOf({ steps, columns, unpad, shuffle }: Draft): string {
  return fingerprint([steps, columns, unpad, shuffle]);
}

/** Whether the suggestion reads other files than the draft does, or reads them in another way. */
export function readsAnew(draft: Draft, { settings }: Suggestion): boolean {
  return fingerprint(sourceSettings(draft)) !== fingerprint(sourceSettings(toDraft(settings)));
}

export function useSuggestions(draft: Draft): Offered {
  const tokenizer = useTokenizer((state) => state.tokenizer);
  const question = { ...sourceSettings(draft), tokenizer };
  // The job process has one thread, on which the first rows come first.
  const hasBegun = useStore(({ data }) => data.overview !== undefined || data.phase === 'failed');
  const { input, output, problem, pending } = useCall('suggest', hasBegun ? question : undefined);
  const take = (shown: Suggestion): void =>
    void attempt(async () => {
      // A click that comes right after a tokenizer was typed is for the job with that tokenizer.
      const { suggestions } = pending ? await host.call('suggest', question) : output!;
      const current = suggestions.find(({ title }) => title === shown.title);
      if (current && getState().draft === draft) change((now) => withSuggestion(now, current));
    });
  const suggestions =
    input && filesOf(input) === filesOf(question) ? output?.suggestions : undefined;
  // A drag renders this at every move, so the pipelines are parsed only once.
  const examples = useMemo(
    () => suggestions?.map(({ settings }) => examplesOf(toDraft(settings))) ?? [],
    [suggestions],
  );
  const taken = suggestions?.[examples.indexOf(examplesOf(draft))];
  return { suggestions, taken, problem, pending, take };
}
