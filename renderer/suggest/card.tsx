import { Check, Lightbulb } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Suggestion } from '../../app/config/suggestion.js';
import { TextField } from '../controls/fields.js';
import { useTokenizer } from './use-suggestions.js';

/** `otherwise` is the tokenizer that the jobs use for as long as none is named. */
export function TokenizerField({ otherwise }: { otherwise: string }): ReactNode {
  const tokenizer = useTokenizer((state) => state.tokenizer);
  return (
    <div
      className="tokenizer-field"
      title="A folder, a tokenizer.json, or a model's name on the Hugging Face Hub"
    >
      <TextField
        label="Your tokenizer"
        value={tokenizer ?? ''}
        placeholder={otherwise}
        onCommit={(text) => useTokenizer.setState({ tokenizer: text.trim() || undefined })}
      />
    </div>
  );
}

interface CardProps {
  suggestion: Suggestion;
  isTaken: boolean;
  onTake: () => void;
  /** Shows only the line of the title. */
  isFolded?: boolean;
  /** More buttons for that line. */
  children?: ReactNode;
}

export function Card({ suggestion, isTaken, onTake, isFolded, children }: CardProps): ReactNode {
  const { title, reason } = suggestion;
  const id = useId();
  const Icon = isTaken ? Check : Lightbulb;
  return (
    <article className="suggestion" aria-labelledby={id}>
      <div className="cluster">
        <Icon size={15} />
        <h3 id={id} className={isFolded ? 'name' : undefined} title={title}>
          {title}
        </h3>
        {/* It stays when it has been used, so that the keyboard keeps its place. */}
        <button
          type="button"
          className={isFolded ? undefined : 'primary'}
          aria-describedby={id}
          aria-disabled={isTaken}
          onClick={() => isTaken || onTake()}
        >
          {isTaken ? 'In use' : 'Use this'}
        </button>
        {children}
      </div>
      {!isFolded && <p className="muted">{reason}</p>}
    </article>
  );
}
