import { X } from 'lucide-react';
import { memo, useState, type ReactNode } from 'react';
import { counted, grouped } from '../../app/base/wording.js';
import type { RowCell, RowPage } from '../../app/session/api.js';
import { Toggle } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { baseName } from '../host/paths.js';
import { setState, useStore } from '../state/store.js';
import { useCall, useRowsDraft } from '../state/use-call.js';
import { Pager } from './pager.js';
import { RowThumbnail } from './thumbnail.js';

function Cell({ text, shape, parts, thumbnail }: RowCell): ReactNode {
  return (
    <td className={parts && 'decoded'} title={parts ? undefined : text}>
      {shape && <span className="badge">{shape.map(grouped).join('×')}</span>}
      {thumbnail && <RowThumbnail image={thumbnail} />}
      {parts?.map((part, at) =>
        part.isTrained ? (
          <mark key={at} title="Trained on">
            {part.text}
          </mark>
        ) : (
          part.text
        ),
      ) ?? text}
    </td>
  );
}

const RowTable = memo(function RowTable(props: { page: RowPage; withFiles: boolean }): ReactNode {
  const { columns, moreColumns, rows } = props.page;
  if (rows.length === 0) return <p className="blank muted">There are no such rows.</p>;
  return (
    <table className="rows">
      <thead>
        <tr>
          <th scope="col">Place</th>
          {columns.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
          {moreColumns > 0 && <td className="muted">{counted(moreColumns, 'more column')}</td>}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ file, place, cells }, row) => (
          <tr key={row}>
            <th scope="row" title={file}>
              {props.withFiles && baseName(file) !== place && `${baseName(file)} `}
              {place}
            </th>
            {cells.map((cell, column) => (
              <Cell key={column} {...cell} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
});

export function RowsView({ tabs }: { tabs: ReactNode }): ReactNode {
  const overview = useStore((state) => (state.upload ?? state.data).overview);
  const listing = useStore((state) => (state.upload ? undefined : state.listing));
  const [turned, setTurned] = useState({ listing, overview, start: 0 });
  const start = turned.listing === listing && turned.overview === overview ? turned.start : 0;
  const filter = listing?.filter ?? { kind: 'all' };
  const rowsDraft = useRowsDraft();
  const byPlan = ['cut', 'dropped', 'divided'].includes(filter.kind);
  const draft = useStore((state) => rowsDraft && (byPlan ? state.draft : rowsDraft));
  const first = overview?.firstRows;
  const [wantsText, setWantsText] = useState(false);
  const asText = wantsText && overview?.hasTokens;
  const needsHost = first && (listing !== undefined || start > 0 || asText);
  const called = useCall('rows', needsHost && draft ? { draft, filter, start, asText } : undefined);
  const page = (needsHost && called.output) || first;
  const pending = !!needsHost && called.pending;

  const last = page ? page.start + page.rows.length : 0;
  return (
    <>
      <div className="toolbar">
        {tabs}
        {overview?.hasTokens && (
          <Toggle
            label="As text"
            title="Show token ids as text, with what is trained on underlined"
            on={wantsText}
            onChange={setWantsText}
          />
        )}
        {listing && (
          <span className="chip">
            <span className="name">{listing.title}</span>
            <IconButton
              icon={X}
              label="Show all rows"
              onClick={() => setState({ listing: undefined })}
            />
          </span>
        )}
        {page && !called.problem && (
          <Pager
            noun="rows"
            text={
              pending
                ? 'Finding rows…'
                : `${grouped(Math.min(last, page.start + 1))}–${grouped(last)} of ${grouped(page.total)}`
            }
            page={start / page.pageRows}
            pages={rowsDraft ? Math.ceil(page.total / page.pageRows) : 0}
            onTurn={(to) => setTurned({ listing, overview, start: to * page.pageRows })}
          />
        )}
      </div>
      <div className="scroll" role="group" aria-label="Rows" aria-busy={pending} tabIndex={0}>
        {called.problem || !page ? (
          <p className="blank muted">
            {called.problem?.message ?? 'A histogram has lengths, but no rows.'}
          </p>
        ) : (
          <RowTable page={page} withFiles={overview.files.count > 1} />
        )}
      </div>
    </>
  );
}
