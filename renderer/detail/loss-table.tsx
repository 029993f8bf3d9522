import type { ReactNode } from 'react';
import { lostShare } from '../../app/plan/losses.js';
import type { Plan } from '../../app/plan/types.js';
import { grouped, percent } from '../../app/wording.js';

const MOST_CLASSES = 100;
const TITLES = ['rows', 'cut', 'dropped', 'values lost', 'share'];

export function LossTable({ column, classes }: NonNullable<Plan['losses']>): ReactNode {
  return (
    <div className="ledger" role="group" aria-label={`Losses by ${column}`} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {[column, ...TITLES].map((title, at) => (
              <th key={at} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {classes.slice(0, MOST_CLASSES).map((own, at) => (
            <tr key={at}>
              <th scope="row">{own.label}</th>
              {[own.rows, own.rowsCut, own.rowsDropped, own.valuesLost].map((count, place) => (
                <td key={place}>{grouped(count)}</td>
              ))}
              <td className={own.valuesLost > 0 ? 'lost-text' : undefined}>
                {percent(lostShare(own))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {classes.length > MOST_CLASSES && (
        <p className="muted">
          The other {grouped(classes.length - MOST_CLASSES)} lose no larger a share.
        </p>
      )}
    </div>
  );
}
