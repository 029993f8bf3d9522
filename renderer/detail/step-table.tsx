import type { ReactNode } from 'react';
import type { StepLedger } from '../../app/columns/dataset.js';
import { stepTable } from '../../app/plan/ledger.js';

export function StepTable({ steps }: { steps: readonly StepLedger[] }): ReactNode {
  const [header, ...rows] = stepTable(steps);
  return (
    <div className="ledger" role="group" aria-label="Rows by step" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {header!.map((text) => (
              <th key={text} scope="col">
                {text}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([kind, ...cells], index) => (
            <tr key={index}>
              <th scope="row">{kind}</th>
              {cells.map((text, column) => (
                <td key={column}>{text}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
