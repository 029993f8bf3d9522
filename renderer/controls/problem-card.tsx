import { CircleAlert } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Fix, Problem } from '../../app/base/errors.js';
import { withFix } from '../../app/config/draft.js';
import { change } from '../state/history.js';
import { messageParts } from './control-names.js';
import { SkippedCount } from './skipped-count.js';

export function applyFix(fix: Fix): void {
  change((draft) => withFix(draft, fix));
}

/**
 * Shows a message with its flags replaced by the names of their controls, and its commands as code.
 * The message is never interpreted as HTML.
 */
export function Message({ text }: { text: string }): ReactNode {
  return messageParts(text).map((part, at) => {
    if (part.kind !== 'control')
      return part.kind === 'code' ? <code key={at}>{part.text}</code> : part.text;
    return (
      <b key={at} title={part.hint}>
        {part.text}
      </b>
    );
  });
}

export function ProblemCard({
  title,
  problem: { kind, message, fixes },
  onFix = applyFix,
  children,
}: {
  title: string;
  problem: Problem;
  onFix?: (fix: Fix) => void;
  /** More buttons. */
  children?: ReactNode;
}): ReactNode {
  const countId = useId();
  const skips = (fix: Fix): boolean => fix.change.badRows === 'skip';
  const [, place, rest = message] =
    /^(.+? (?:line|row|record) \d+(?:, \w+ \d+)?): (.*)$/s.exec(message) ?? [];
  return (
    <div className="problem" role="alert">
      <h3>
        <CircleAlert size={16} /> {title}
      </h3>
      {kind === 'bug' ? (
        <>
          <p>This is a bug in Hemline. Please report it, with what follows.</p>
          <pre>{message}</pre>
        </>
      ) : (
        <>
          {place && <p className="place">{place}</p>}
          <p>
            <Message text={rest} />
          </p>
        </>
      )}
      {fixes.some(skips) && <SkippedCount key={message} id={countId} />}
      <div className="buttons">
        {fixes.map((fix) => (
          <button
            key={fix.label}
            type="button"
            aria-describedby={skips(fix) ? countId : undefined}
            onClick={() => onFix(fix)}
          >
            {fix.label}
          </button>
        ))}
        {children}
      </div>
    </div>
  );
}
