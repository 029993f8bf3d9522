// A table of rows, a page at a time.
import { X } from 'lucide-react';
import { memo, useEffect, useRef, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { counted, grouped, shortened } from '../../app/base/wording.js';
import { fingerprint } from '../../app/config/forms.js';
import type { Input, Overview, RowCell, RowPage } from '../../app/session/api.js';
import { Toggle } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { Message } from '../controls/problem-card.js';
import { baseName } from '../host/paths.js';
import { useCall } from '../state/use-call.js';
import { useChosen } from '../steps/chosen-step.js';
import { CellChartView } from './cell-chart.js';
import { Pager } from './pager.js';
import { RowThumbnail } from './thumbnail.js';

/** It holds for the result and for every step's rows alike. */
const useWantsText = create(() => false);

const CHARACTERS_BESIDE_CHART = 20;

function Cell({ text, shape, parts, thumbnail, chart }: RowCell): ReactNode {
  const shown = chart ? shortened(text, CHARACTERS_BESIDE_CHART) : text;
  return (
    <td className={parts ? 'decoded' : chart && 'charted'} title={parts ? undefined : text}>
      {shape && <span className="badge">{shape.map(grouped).join('×')}</span>}
      {thumbnail && <RowThumbnail image={thumbnail} />}
      {chart && <CellChartView {...chart} />}
      {parts?.map((part, at) =>
        part.isTrained ? (
          <mark key={at} title="Trained on">
            {part.text}
          </mark>
        ) : (
          part.text
        ),
      ) ?? shown}
    </td>
  );
}

const RowTable = memo(function RowTable(props: {
  page: RowPage;
  withFiles: boolean;
  /** The columns to mark, and to bring into view. */
  changed?: readonly string[];
}): ReactNode {
  const { columns, moreColumns, rows } = props.page;
  const head = useRef<HTMLTableRowElement>(null);
  const firstChanged = columns.find((name) => props.changed?.includes(name));
  useEffect(() => {
    if (firstChanged !== undefined)
      head.current?.querySelector('th:has(.changed)')?.scrollIntoView({ block: 'nearest' });
  }, [firstChanged]);
  if (rows.length === 0) return <p className="blank muted">There are no such rows.</p>;
  return (
    <table className="rows">
      <thead>
        <tr ref={head}>
          <th scope="col">Place</th>
          {columns.map((name) => (
            <th key={name} scope="col">
              {name}
              {props.changed?.includes(name) && <span className="changed"> from this step</span>}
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

export function RowList(props: {
  /** Its first rows are shown until others are asked for. */
  overview: Overview;
  /** Which rows to list. It is absent while the host cannot be asked. */
  query?: Pick<Input<'rows'>, 'draft' | 'filter' | 'at'>;
  /** Given where the query is for only some rows. */
  listing?: { title: string; onClose: () => void };
  /** A newer overview is on its way. */
  isPending?: boolean;
  /** The start of the toolbar. */
  children: ReactNode;
}): ReactNode {
  const { overview, query, listing } = props;
  // Other rows, or another plan for them, make another list, which begins at its first page.
  const key = fingerprint([query?.filter, query?.at]);
  const [turned, setTurned] = useState({ key, overview, draft: query?.draft, start: 0 });
  const isSameList =
    turned.key === key && turned.overview === overview && turned.draft === query?.draft;
  if (!isSameList && turned.start > 0) setTurned({ ...turned, start: 0 });
  const start = isSameList ? turned.start : 0;
  const first = overview.firstRows;
  const wantsText = useWantsText();
  const asText = wantsText && overview.hasTokens;
  const needsHost = first && (listing !== undefined || start > 0 || asText);
  const called = useCall('rows', needsHost && query ? { ...query, start, asText } : undefined);
  const page = (needsHost && query && called.output) || first;
  const pending = !!props.isPending || (!!needsHost && !!query && called.pending);
  const isOfStep = useChosen(({ line }) => line !== undefined) && !query?.at?.isRemoved;
  const changed = isOfStep ? overview.steps?.at(-1)?.changed : undefined;

  const last = page ? page.start + page.rows.length : 0;
  return (
    <>
      <div className="toolbar">
        {props.children}
        {overview.hasTokens && (
          <Toggle
            label="As text"
            title="Show token ids as text, with what is trained on underlined"
            on={wantsText}
            onChange={(on) => useWantsText.setState(on)}
          />
        )}
        {listing && (
          <span className="chip">
            <span className="name">{listing.title}</span>
            <IconButton icon={X} label="Show all rows" onClick={listing.onClose} />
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
            pages={query ? Math.ceil(page.total / page.pageRows) : 0}
            onTurn={(to) =>
              setTurned({ key, overview, draft: query?.draft, start: to * page.pageRows })
            }
          />
        )}
      </div>
      <div className="scroll" role="group" aria-label="Rows" aria-busy={pending} tabIndex={0}>
        {called.problem || !page ? (
          <p className="blank muted">
            <span>
              <Message text={called.problem?.message ?? 'A histogram has lengths, but no rows.'} />
            </span>
          </p>
        ) : (
          <RowTable page={page} withFiles={overview.files.count > 1} changed={changed} />
        )}
      </div>
    </>
  );
}
