// The strips under the header: a lost connection, and what the window has done beside what was asked.
import { Info, Unplug, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../controls/icon-button.js';
import { Message } from '../controls/problem-card.js';
import { isLocked, setState, useStore } from '../state/store.js';

const OFFLINE =
  'The connection to `hemline serve` is lost, and this page keeps trying to get it back. Check that the server and any tunnel still run. If you restart the server, open its new address. Your settings are kept.';

function Note(): ReactNode {
  const note = useStore((state) => state.note);
  const mayAct = useStore((state) => state.note?.draft === state.draft && !isLocked(state));
  if (!note) return null;
  const { text, lost = [], actions = [] } = note;
  return (
    <div className="strip">
      <Info size={16} />
      <div className="told" tabIndex={lost.length > 0 ? 0 : undefined}>
        {text}
        {lost.length > 0 && (
          <>
            {' These settings no longer apply, and Undo brings them back: '}
            <ul aria-label="Settings that no longer apply">
              {lost.map((setting) => (
                <li key={setting}>{setting}</li>
              ))}
            </ul>
          </>
        )}
      </div>
      {/* They keep their room, so that the chart does not move when a drag begins. */}
      {actions.map(({ label, run }) => (
        <button key={label} type="button" className={mayAct ? undefined : 'spent'} onClick={run}>
          {label}
        </button>
      ))}
      <IconButton icon={X} label="Hide this note" onClick={() => setState({ note: undefined })} />
    </div>
  );
}

export function Notes(): ReactNode {
  const isOffline = useStore((state) => state.isOffline);
  return (
    <section className="notes" aria-label="Notes" aria-live="polite">
      {isOffline && (
        <div className="strip offline" role="alert">
          <Unplug size={16} />
          <p>
            <Message text={OFFLINE} />
          </p>
        </div>
      )}
      <Note />
    </section>
  );
}
