import type { ReactNode } from 'react';
import { describeHealth, healthTitle } from '../../app/calls/doctor-text.js';
import { Modal } from '../controls/modal.js';
import { Message } from '../controls/problem-card.js';
import { closeDialog } from '../state/store.js';
import { useCall } from '../state/use-call.js';

export function HealthDialog(): ReactNode {
  const { output, problem } = useCall('doctor', null);
  return (
    <Modal title="What works on this machine" onClose={closeDialog}>
      <p className="muted" role="status">
        {output ? healthTitle(output) : (problem?.message ?? 'Loading each part…')}
      </p>
      {output && (
        <>
          <table className="health">
            <tbody>
              {describeHealth(output).map(([part, state, detail]) => (
                <tr key={part}>
                  <th scope="row">{part}</th>
                  <td className={state}>{state}</td>
                  <td>
                    <Message text={detail} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          <p>The engine “auto” is {output.engine} here. Both engines write the same bytes.</p>
        </>
      )}
    </Modal>
  );
}
