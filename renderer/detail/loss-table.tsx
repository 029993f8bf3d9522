import type { ReactNode } from 'react';
import { lossTable } from '../../app/plan/losses.js';
import type { Plan } from '../../app/plan/types.js';

const MOST_CLASSES = 100;

export function LossTable(losses: NonNullable<Plan['losses']>): ReactNode {
  const { header, rows, more } = lossTable(losses, MOST_CLASSES);
  return (
    <div className="ledger" role="group" aria-label={`Losses by ${losses.column}`} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {header.map((title, at) => (
              <th key={at} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([label, ...cells], at) => (
            <tr key={at}>
              <th scope="row">{label}</th>
              {cells.map((cell, place) => (
                <td
                  key={place}
                  className={
                    cell.endsWith('%') && losses.classes[at]!.valuesLost > 0
                      ? 'lost-text'
                      : undefined
                  }
                >
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more && <p className="muted">{more}</p>}
    </div>
  );
}
