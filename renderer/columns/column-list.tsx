import { memo, useState, type ReactNode } from 'react';
import { counted, grouped, shapeText } from '../../app/base/wording.js';
import { isSelected } from '../../app/columns/names.js';
import { writtenColumns } from '../../app/config/schema.js';
import type { ColumnProfile, Profile } from '../../app/profile/profile.js';
import type { Overview } from '../../app/session/api.js';
import { withKept } from '../state/column-edits.js';
import { change } from '../state/history.js';
import { setState, useStore } from '../state/store.js';
import { ColumnDetails } from './column-details.js';
import { Sparkline } from './sparkline.js';

const MOST_LINES = 500;
const FILTER_FROM = 12;

/**
 * The percentage of rows in which the column is null. If the nulls may be inside lists, a share of
 * the rows would mislead, so their count is given instead.
 */
function nullText({ nullLists, nullValues, shape }: ColumnProfile, rows: number): string {
  const nulls = nullLists + nullValues;
  if (nulls === 0) return '';
  if (shape.length > 1 || (shape.length === 1 && nullValues > 0)) return counted(nulls, 'null');
  return `${nulls < rows / 100 ? '<1' : Math.floor((nulls * 100) / rows)}% null`;
}

function Facts({ column, rows }: { column: ColumnProfile; rows: number }): ReactNode {
  const [lengths] = column.lengths;
  return (
    <>
      {lengths && <Sparkline histogram={lengths.histogram} />}
      <span className="type">
        {column.dtype} {shapeText(column.shape).replaceAll('null', '?')}
      </span>
      <span className="nulls">{nullText(column, rows)}</span>
    </>
  );
}

function ColumnLine(props: {
  name: string;
  column?: ColumnProfile;
  profile: Profile;
  kept: boolean;
  /** Why its box cannot be changed. */
  fixedBy?: string;
  onKeep(kept: boolean): void;
}): ReactNode {
  const { name, column, profile, kept } = props;
  const [isOpen, setOpen] = useState(false);
  const hasSettings = useStore(({ upload }) => !upload);
  const toggle = (): void => {
    setOpen(!isOpen);
    if (!isOpen && column!.shape.length > 0)
      setState({ focus: { column: name, axis: column!.lengths[0]?.axis ?? 0 } });
  };
  return (
    <li className={kept ? undefined : 'left-out'}>
      <input
        type="checkbox"
        aria-label={`Keep ${name}`}
        data-setting="columns"
        checked={kept}
        disabled={props.fixedBy !== undefined}
        title={props.fixedBy}
        onChange={({ target }) => props.onKeep(target.checked)}
      />
      <button
        type="button"
        className="line"
        aria-expanded={isOpen && kept}
        disabled={!kept || !column}
        onClick={toggle}
      >
        <span className="name" title={name}>
          {name}
        </span>
        {column ? (
          <Facts column={column} rows={profile.rows} />
        ) : (
          <span className="type">not read</span>
        )}
      </button>
      {isOpen && kept && column && hasSettings && (
        <ColumnDetails column={column} profile={profile} />
      )}
    </li>
  );
}

export const ColumnList = memo(function ColumnList({
  overview,
}: {
  overview: Overview;
}): ReactNode {
  const { profile, leftOut } = overview;
  const selected = useStore(({ draft, upload }) =>
    upload || !draft ? undefined : writtenColumns(draft),
  );
  // With steps, the list shows their output columns, which only a `select` step can choose.
  const hasSteps = useStore(({ draft, upload }) => !upload && !!draft?.steps.length);
  const [search, setSearch] = useState('');
  const byName = new Map(profile.columns.map((column) => [column.name, column]));
  const names = [...new Set([...byName.keys(), ...leftOut])];
  const kept = new Set(
    names.filter((name) => (hasSteps ? byName.has(name) : isSelected(name, selected))),
  );
  const found = names.filter((name) => name.toLowerCase().includes(search.toLowerCase()));
  const fixedBy = (name: string): string | undefined => {
    if (hasSteps) return 'Add a select step to choose among the columns that the steps give';
    return kept.size === 1 && kept.has(name) ? 'One column must stay' : undefined;
  };
  return (
    <section aria-labelledby="columns-title" className="columns">
      <h2 id="columns-title" className="eyebrow">
        Columns
        <span>
          {kept.size < names.length && `${grouped(kept.size)} of `}
          {grouped(names.length)}
        </span>
      </h2>
      {(names.length >= FILTER_FROM || search !== '') && (
        <input
          type="search"
          aria-label="Find a column"
          placeholder="Find a column"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      <ul>
        {found.slice(0, MOST_LINES).map((name) => (
          <ColumnLine
            key={name}
            name={name}
            column={byName.get(name)}
            profile={profile}
            kept={kept.has(name)}
            fixedBy={fixedBy(name)}
            onKeep={(keep) => change((draft) => withKept(draft, names, profile.groups, name, keep))}
          />
        ))}
        {found.length === 0 && <li className="muted note">No column has that in its name.</li>}
        {found.length > MOST_LINES && (
          <li className="muted note">
            {counted(found.length - MOST_LINES, 'more column')}. Find them by name.
          </li>
        )}
      </ul>
    </section>
  );
});
