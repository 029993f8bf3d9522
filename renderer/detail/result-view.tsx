import { ArrowLeft, CircleCheck } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { counted, grouped, percent, size } from '../../app/base/wording.js';
import {
  describePacking,
  describeRows,
  describeTrained,
  usedCounts,
} from '../../app/plan/ledger.js';
import { pythonToLoad } from '../../app/plan/python-to-load.js';
import type { Converted } from '../../app/session/api.js';
import { Code } from '../controls/code.js';
import { Message } from '../controls/problem-card.js';
import { duration } from '../controls/progress-bar.js';
import { bridge, host } from '../host/connection.js';
import { stampOf } from '../state/results.js';
import { attempt, setState } from '../state/store.js';
import { LossTable } from './loss-table.js';
import { Exports, Verify } from './result-actions.js';
import { StepTable } from './step-table.js';

export function ResultView({
  result,
  seconds,
}: {
  result: Converted;
  seconds?: number;
}): ReactNode {
  const { output, ledger, shards, plan, engine, notices } = result;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current!.focus(), []);
  const keys = usedCounts(ledger);
  const bytes = shards.reduce((sum, shard) => sum + shard.bytes, 0);
  const splits = plan.splits.map(
    ({ name, records }) => `${name} ${grouped(records.reduce((sum, count) => sum + count, 0))}`,
  );
  return (
    <section className="result" aria-labelledby="result-title">
      <div className="cluster">
        <h2 id="result-title" ref={heading} tabIndex={-1}>
          <CircleCheck size={20} /> {seconds === undefined ? 'This folder holds' : 'Wrote'}{' '}
          {counted(ledger.records, 'record')}
        </h2>
        <button
          type="button"
          className="push"
          onClick={() => setState({ conversion: { phase: 'idle' } })}
        >
          <ArrowLeft size={14} /> Back to the chart
        </button>
      </div>
      <p className="muted">
        {counted(shards.length, 'shard')} · {size(bytes)} · {percent(plan.efficiency)} real values ·{' '}
        {splits.length > 1 && `${splits.join(', ')} · `}
        {seconds === undefined ? 'written' : duration(seconds)} on the {engine.name} engine (
        {engine.device})
      </p>

      <h3 className="eyebrow">Folder</h3>
      <Code label="folder" text={output} />
      {bridge && (
        <div className="cluster">
          <button
            type="button"
            onClick={() => void attempt(() => host.call('reveal', { path: output }))}
          >
            Show in folder
          </button>
        </div>
      )}
      <Verify key={stampOf(result)} result={result} />

      <h3 className="eyebrow">Load it</h3>
      <Code label="Python" text={pythonToLoad(result).join('\n')} />
      <Exports key={`exports ${stampOf(result)}`} result={result} />

      <h3 className="eyebrow">Ledger</h3>
      <p data-figure="ledger">{describeRows(ledger)}</p>
      {describeTrained(ledger).map((text) => (
        <p key={text}>{text}</p>
      ))}
      {plan.packing && <p>{describePacking(plan)}</p>}
      {ledger.steps && <StepTable steps={ledger.steps} />}
      <div className="ledger" role="group" aria-label="Values by column" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Values of</th>
              {keys.map((key) => (
                <th key={key} scope="col">
                  {key}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {ledger.columns.map((column) => (
              <tr key={column.name}>
                <th scope="row">{column.name}</th>
                {keys.map((key) => (
                  <td
                    key={key}
                    className={
                      (key === 'cut' || key === 'dropped') && column[key] > 0
                        ? 'lost-text'
                        : undefined
                    }
                  >
                    {grouped(column[key])}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>

      {plan.losses && <LossTable {...plan.losses} />}

      {notices.length > 0 && <h3 className="eyebrow">Notices</h3>}
      {notices.map((text) => (
        <p key={text} className="muted">
          <Message text={text} />
        </p>
      ))}
    </section>
  );
}
