import { FileText, Plus, RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted, grouped, size } from '../../app/base/wording.js';
import { heldOutOf, withoutFiles, withSources } from '../../app/config/draft-files.js';
import { IconButton } from '../controls/icon-button.js';
import { baseName } from '../host/paths.js';
import { change, readAgain } from '../state/history.js';
import { attempt, choosePaths } from '../state/opening.js';
import { useStore } from '../state/store.js';
import { StepList } from '../steps/step-list.js';
import { ColumnList } from './column-list.js';
import { ReadingOptions } from './reading-options.js';

const MOST_SOURCES = 50;

function addSources(): Promise<void> {
  return attempt(async () => {
    const paths = await choosePaths('files');
    change((draft) => withSources(draft, paths));
  });
}

export function SourcePane(): ReactNode {
  const upload = useStore((state) => state.upload);
  const own = useStore(({ draft }) => draft?.sources);
  const parts = useStore(({ draft }) => draft?.split);
  const overview = useStore((state) => (state.upload ?? state.data).overview);
  const partial = useStore(({ data }) => data.phase === 'reading' && data.partial) || !!upload;
  const heldOut = upload ? [] : [...heldOutOf({ split: parts! })];
  const splitOf = new Map(heldOut.flatMap(([name, paths]) => paths.map((path) => [path, name])));
  const sources = upload ? [upload.name] : [...new Set([...own!, ...splitOf.keys()])];
  const { splits = [] } = overview?.profile ?? {};
  const rows = overview?.steps?.[0]?.ledger.rowsIn ?? overview?.profile.rows ?? 0;
  return (
    <aside className="pane source-pane" aria-label="Sources and columns">
      <section aria-labelledby="sources-title" className="sources">
        <div className="cluster tight">
          <h2 id="sources-title" className="eyebrow">
            Sources
          </h2>
          <IconButton icon={RotateCw} label="Read again" onClick={readAgain} />
          <IconButton icon={Plus} label="Add sources" onClick={() => void addSources()} />
        </div>
        <ul>
          {sources.slice(0, MOST_SOURCES).map((path) => (
            <li key={path} title={path}>
              <FileText size={14} />
              <span className="name">{baseName(path)}</span>
              {splitOf.has(path) && <span className="muted">{splitOf.get(path)}</span>}
              {sources.length > 1 && (
                <IconButton
                  icon={X}
                  label={`Remove ${path}`}
                  onClick={() => change((draft) => withoutFiles(draft, [path]))}
                />
              )}
            </li>
          ))}
          {sources.length > MOST_SOURCES && (
            <li>and {grouped(sources.length - MOST_SOURCES)} more</li>
          )}
        </ul>
        {overview && (
          <p className="muted" data-figure="rows">
            {counted(rows, 'row')}
            {partial && ' so far'} · {size(upload?.progress.total ?? overview.files.sizeBytes)}
            {overview.files.count > 1 && ` in ${counted(overview.files.count, 'file')}`}
          </p>
        )}
        {overview?.tensors && (
          <p className="muted">
            Transforms run on {overview.tensors.backend} ({overview.tensors.device})
          </p>
        )}
        {splits.length > 1 && (
          <p className="muted">
            {splits.map((split) => `${split.name} ${grouped(split.rows)}`).join(' · ')}
          </p>
        )}
      </section>
      {!upload && <StepList />}
      {overview ? <ColumnList overview={overview} /> : <div className="columns" />}
      {!upload && <ReadingOptions />}
    </aside>
  );
}
