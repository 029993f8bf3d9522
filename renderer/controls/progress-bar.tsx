import type { ReactNode } from 'react';
import { grouped, size } from '../../app/base/wording.js';
import type { Paced } from '../state/pace.js';
import { Message } from './problem-card.js';

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function ProgressBar({ label, progress }: { label: string; progress?: Paced }): ReactNode {
  if (progress?.waiting)
    return (
      <div className="progress">
        <strong>Waiting</strong>
        <progress aria-label="Waiting" />
        <span className="muted" role="status">
          <Message text={progress.waiting} />
        </span>
      </div>
    );
  const figures: string[] = [];
  if (progress) {
    const { done, total, unit, perSecond } = progress;
    const amount = unit === 'bytes' ? size : grouped;
    figures.push(`${amount(done)} of ${amount(total)}${unit === 'bytes' ? '' : ' records'}`);
    if (perSecond)
      figures.push(
        `${amount(Math.round(perSecond))}/s`,
        `${duration((total - done) / perSecond)} left`,
      );
  }
  return (
    <div className="progress">
      <strong>{label}</strong>
      <progress aria-label={label} value={progress?.done} max={progress?.total} />
      <span className="muted">{figures.join(' · ')}</span>
    </div>
  );
}
