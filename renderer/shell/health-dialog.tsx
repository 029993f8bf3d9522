import { useState, type ReactNode } from 'react';
import { describeHealth, healthTitle } from '../../app/calls/doctor-text.js';
import { Modal } from '../controls/modal.js';
import { Message } from '../controls/problem-card.js';
import { closeDialog } from '../state/store.js';
import { useCall } from '../state/use-call.js';

export function HealthDialog(): ReactNode {
  const [full, setFull] = useState(false);
  const { output, problem, pending, update } = useCall('doctor', { full });
  const work =
    update?.waiting ?? (full ? 'Running each kind of tensor work…' : 'Loading each part…');
  return (
    <Modal title="What works on this machine" onClose={closeDialog}>
      <p className="muted" role="status">
        <Message text={pending ? work : output ? healthTitle(output) : (problem?.message ?? '')} />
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
          {!output.checks && (
            <div>
              <button type="button" aria-disabled={pending} onClick={() => setFull(true)}>
                Test the tensor steps
              </button>
            </div>
          )}
        </>
      )}
    </Modal>
  );
}
