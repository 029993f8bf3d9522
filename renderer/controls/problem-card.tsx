import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Fix } from '../../app/advice.js';
import { withFix } from '../../app/config/draft.js';
import type { Problem } from '../../app/errors.js';
import { change } from '../state/history.js';

/** Text in backticks, or a flag with the value that a message gives it. */
const CODE =
  /(`[^`]+`|(?<=\s)--[a-z][a-z-]+(?: (?:\w+=\w+|skip|fill|drop|yes|no|none|native|jsonl|\w+-\w+)\b)?)/;

export function applyFix(fix: Fix): void {
  change((draft) => withFix(draft, fix));
}

/** Sets a message's flags and commands as code. It is all still text. */
export function Message({ text }: { text: string }): ReactNode {
  return text
    .split(CODE)
    .map((part, at) => (at % 2 === 1 ? <code key={at}>{part.replaceAll('`', '')}</code> : part));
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
      <div className="buttons">
        {fixes.map((fix) => (
          <button key={fix.label} type="button" onClick={() => onFix(fix)}>
            {fix.label}
          </button>
        ))}
        {children}
      </div>
    </div>
  );
}
