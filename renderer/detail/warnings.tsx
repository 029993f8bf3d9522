import { Info, TriangleAlert } from 'lucide-react';
import { use, type ReactNode } from 'react';
import { counted, quoted } from '../../app/base/wording.js';
import { isSelected } from '../../app/columns/names.js';
import type { Notice, RowFilter } from '../../app/config/advice.js';
import { fingerprint } from '../../app/config/forms.js';
import { writtenColumns } from '../../app/config/schema.js';
import { totalOf } from '../../app/plan/ledger.js';
import { noticeUnevenLoss } from '../../app/plan/losses.js';
import type { Plan } from '../../app/plan/types.js';
import type { ColumnProfile } from '../../app/profile/profile.js';
import type { Overview } from '../../app/session/api.js';
import { applyFix, Message } from '../controls/problem-card.js';
import { listRows, useStore } from '../state/store.js';
import { LossesContext } from './losses.js';

const MOST_WARNINGS = 100;

const TITLES: Partial<Record<RowFilter['kind'], string>> = {
  longest: 'The longest rows',
  cut: 'Rows that are cut',
  dropped: 'Rows that are dropped',
  divided: 'Rows that are split',
  skipped: 'Rows that are skipped',
  nulls: 'Rows with nulls',
  empty: 'Rows with empty lists',
  'not-finite': 'Rows with NaN or infinity',
  rounded: 'Rows with rounded values',
  'stray-text': 'Rows with text among numbers',
};
const LOSSES = new Set(['cut', 'dropped', 'skipped']);

function are(count: number, noun: string): string {
  return `${counted(count, noun)} ${count === 1 ? 'is' : 'are'}`;
}

function ofPlan({ ledger }: Plan, advice: Notice[]): Notice[] {
  const texts = {
    cut: `cut, which loses ${counted(totalOf(ledger, 'cut'), 'value')}`,
    dropped: `dropped, which loses ${counted(totalOf(ledger, 'dropped'), 'value')}`,
    divided: 'split into several records',
  };
  return [
    ...(['cut', 'dropped', 'divided'] as const)
      .filter((kind) => ledger.rows[kind] > 0)
      .map((kind) => ({
        text: `${are(ledger.rows[kind], 'row')} ${texts[kind]}.`,
        rows: { kind },
      })),
    ...advice,
  ];
}

function ofColumn(column: ColumnProfile): Notice[] {
  const { name, nullLists, nullValues, emptyLists, nans, infinities } = column;
  const counts = [
    ['nulls', nullLists + nullValues, 'null'],
    ['empty', emptyLists, 'empty list'],
    ['not-finite', nans + infinities, 'NaN or infinite value'],
  ] as const;
  return counts
    .filter(([, count]) => count > 0)
    .map(([kind, count, noun]) => ({
      text: `${quoted(name)} has ${counted(count, noun)}.`,
      rows: { kind, column: name },
    }));
}

function Warning({ notice: { text, rows, fixes = [] } }: { notice: Notice }): ReactNode {
  const isLoss = rows && LOSSES.has(rows.kind);
  const message = <Message text={text} />;
  const title = rows && `${TITLES[rows.kind]}${'column' in rows ? ` in ${rows.column}` : ''}`;
  return (
    <li className={isLoss ? 'loss' : rows ? 'caution' : undefined}>
      {rows ? <TriangleAlert size={14} /> : <Info size={14} />}
      <div>
        {rows ? (
          <button type="button" className="text" onClick={() => listRows(title!, rows)}>
            {message} <span className="link">Show rows</span>
          </button>
        ) : (
          message
        )}
        {fixes.map((fix) => (
          <button key={fix.label} type="button" className="link" onClick={() => applyFix(fix)}>
            {fix.label}
          </button>
        ))}
      </div>
    </li>
  );
}

export function Warnings({ overview: { profile, notices } }: { overview: Overview }): ReactNode {
  const { losses, pending } = use(LossesContext);
  const uneven = pending ? [] : noticeUnevenLoss(losses);
  const outcome = useStore(({ upload, draft, assessment }) =>
    upload ? undefined : assessment?.outcomes[draft!.strategy],
  );
  const columns = useStore(({ draft }) => draft && writtenColumns(draft));
  const skipped: Notice = {
    text: `${are(profile.skipped, 'row')} skipped as unreadable.`,
    rows: { kind: 'skipped' },
  };
  const all = [
    // The columns' own warnings tell of NaN, also where there is no plan.
    ...(outcome?.plan ? ofPlan(outcome.plan, outcome.advice) : []).filter(
      ({ rows }) => rows?.kind !== 'not-finite',
    ),
    ...uneven.filter(({ text }) => !outcome?.plan?.notices.includes(text)),
    ...(profile.skipped > 0 ? [skipped] : []),
    ...profile.columns.filter(({ name }) => isSelected(name, columns)).flatMap(ofColumn),
    ...notices.filter(({ rows }) => rows?.kind !== 'skipped'),
  ];
  if (all.length === 0) return null;
  return (
    <ul className="warnings" aria-label="Warnings" tabIndex={all.length > 2 ? 0 : undefined}>
      {all.slice(0, MOST_WARNINGS).map((notice) => (
        <Warning key={fingerprint(notice.rows ?? notice.text)} notice={notice} />
      ))}
      {all.length > MOST_WARNINGS && (
        <li>and {counted(all.length - MOST_WARNINGS, 'more warning')}</li>
      )}
    </ul>
  );
}
