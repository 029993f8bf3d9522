// The best suggestion as a card over the chart, and all of them in a dialog.
import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Draft } from '../../app/config/draft.js';
import type { Suggestion } from '../../app/config/suggestion.js';
import { IconButton } from '../controls/icon-button.js';
import { Modal } from '../controls/modal.js';
import { isLocked, useStore } from '../state/store.js';
import { Card, TokenizerField } from './card.js';
import { readsAnew, useSuggestions } from './use-suggestions.js';

function Cards({ draft }: { draft: Draft }): ReactNode {
  const { suggestions, taken, problem, pending, take } = useSuggestions(draft);
  const locked = useStore(isLocked);
  const hasFailed = useStore(({ data }) => data.phase === 'failed');
  const [showsAll, setShowsAll] = useState(false);
  // The user's own folding holds until a job is taken, or undone.
  const [chosen, setChosen] = useState<{ isFolded: boolean; hasJob: boolean }>();
  const shown = taken ?? suggestions?.[0];
  const hasJob = taken !== undefined || draft.steps.length > 0;
  const isFolded = chosen?.hasJob === hasJob ? chosen.isFolded : hasJob && !hasFailed;

  if (!suggestions || !shown) {
    const text = problem ? 'No job can be suggested for these files.' : 'Looking for the job…';
    return (
      !hasFailed && (
        <section className="suggestions" aria-label="Suggestions" aria-busy={pending}>
          <p className="waiting muted" title={problem?.message}>
            {text}
          </p>
        </section>
      )
    );
  }
  // Beside an error, a card helps only if it reads the files in another way, or names the tokenizer.
  if (hasFailed && !readsAnew(draft, shown) && !(hasJob && shown.tokenizer)) return null;

  const propsOf = (suggestion: Suggestion): Parameters<typeof Card>[0] => ({
    suggestion,
    isTaken: suggestion === taken && !pending,
    onTake() {
      setShowsAll(false);
      take(suggestion);
    },
  });
  const anyTokenizer = suggestions.find(({ tokenizer }) => tokenizer)?.tokenizer;
  return (
    <section className="suggestions" aria-label="Suggestions" aria-busy={pending} inert={locked}>
      <h2 className="unseen">Suggestions</h2>
      <Card {...propsOf(shown)} isFolded={isFolded}>
        {suggestions.length > 1 && (
          <button type="button" aria-haspopup="dialog" onClick={() => setShowsAll(true)}>
            {suggestions.length - 1} more
          </button>
        )}
        <IconButton
          icon={isFolded ? ChevronDown : ChevronUp}
          label={isFolded ? 'Unfold the suggestion' : 'Fold the suggestion'}
          onClick={() => setChosen({ isFolded: !isFolded, hasJob })}
        />
      </Card>
      {!isFolded && !showsAll && shown.tokenizer && <TokenizerField otherwise={shown.tokenizer} />}
      {showsAll && (
        <Modal title="What is this data for?" onClose={() => setShowsAll(false)}>
          {anyTokenizer && <TokenizerField otherwise={anyTokenizer} />}
          {suggestions.map((suggestion) => (
            <Card key={suggestion.title} {...propsOf(suggestion)} />
          ))}
          <p className="muted">
            Each replaces the steps, the layout and the splits. Undo brings yours back.
          </p>
        </Modal>
      )}
    </section>
  );
}

export function Suggestions(): ReactNode {
  const draft = useStore((state) => (state.upload ? undefined : state.draft));
  // A file that has been edited and read again is asked about anew.
  const sizeBytes = useStore(({ data }) => data.overview?.files.sizeBytes);
  return draft && !draft.histogram && <Cards key={sizeBytes} draft={draft} />;
}
