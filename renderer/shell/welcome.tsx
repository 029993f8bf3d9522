import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { listed } from '../../app/base/wording.js';
import type { ExampleName } from '../../app/session/api.js';
import { bridge } from '../host/connection.js';
import { baseName } from '../host/paths.js';
import { chooseAndOpen, open } from '../state/opening.js';
import { useStore } from '../state/store.js';
import { Recipes } from './recipes.js';

const EXAMPLES: [name: ExampleName, title: string, shape: string, text: string][] = [
  ['events', 'Event log', 'user, item, time', 'A row for each click'],
  ['chats', 'Chat log', 'string [?], string [?]', 'Turns to fine-tune on'],
  ['images', 'Images', 'uint8 [?, ?, 3]', 'A folder for each class'],
  ['token-ids', 'Token ids', 'int64 [?]', 'A long tail of lengths'],
  ['tagged-words', 'Tagged words', 'string [?], int64 [?]', 'Two columns cut as one'],
  ['frames', 'Frames', 'float32 [?, 13]', 'Features over time'],
  ['matrices', 'Matrices', 'float32 [?, ?]', 'Two axes that vary'],
];
const ROW_LENGTHS = [7, 4, 10, 2, 6];

function Emblem(): ReactNode {
  return (
    <div className="emblem" aria-hidden>
      {ROW_LENGTHS.map((length) => (
        <div key={length} className="cells">
          <div className="run real" style={{ left: 0, width: length * 14 }} />
          <div className="run padding" style={{ left: length * 14, right: 0 }} />
        </div>
      ))}
    </div>
  );
}

export function Welcome(): ReactNode {
  const recent = useStore(({ start }) => start?.recent) ?? [];
  return (
    <main className="welcome">
      <section className="invitation">
        <Emblem />
        <h2>Drop your data anywhere</h2>
        <p className="muted">
          Files or folders of JSON, CSV, Excel, text, FASTA, Parquet, Arrow, NumPy, TFRecord, audio
          or images, or a pipeline.yaml
        </p>
        <div className="buttons">
          <button type="button" className="primary" onClick={() => void chooseAndOpen('sources')}>
            Open files…
          </button>
          {bridge && (
            <button type="button" onClick={() => void chooseAndOpen('folder')}>
              Open a folder…
            </button>
          )}
        </div>
      </section>
      <section>
        <h2 className="eyebrow">Examples</h2>
        <div className="examples">
          {EXAMPLES.map(([example, title, shape, text]) => (
            <button key={example} type="button" onClick={() => void open({ example })}>
              <b>{title}</b>
              <span className="muted">{text}</span>
              <span className="type">{shape}</span>
            </button>
          ))}
        </div>
      </section>
      {recent.length > 0 && (
        <section>
          <h2 className="eyebrow">Recent</h2>
          <ul className="entries">
            {recent.map((paths) => (
              <li key={paths.join('\0')}>
                <button type="button" onClick={() => void open({ paths })}>
                  <FileText size={14} />
                  <span className="name">{listed(paths.map(baseName), 3)}</span>
                  <span className="name muted push">{paths[0]}</span>
                </button>
              </li>
            ))}
          </ul>
        </section>
      )}
      <Recipes />
    </main>
  );
}
