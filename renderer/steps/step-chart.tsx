// The lengths of the rows between two steps. No plan is made of those rows, so it has no lines.
import { useState, type ReactNode } from 'react';
import type { Overview } from '../../app/session/api.js';
import { Bars } from '../chart/bars.js';
import { LengthFigures } from '../chart/length-figures.js';
import { percentileMarks, PercentileNames } from '../chart/percentiles.js';
import { Overlay, plotArea } from '../chart/plot.js';
import {
  BAR_PIXELS,
  binsOf,
  hasLongTail,
  lengthScale,
  spansOf,
  wholeRange,
} from '../chart/scale.js';
import { barTargets, Targets } from '../chart/targets.js';
import { useSize, type Size } from '../controls/use-size.js';
import { tracksOfColumn, type Track } from '../state/tracks.js';

function PlainHistogram({ track, size }: { track: Track; size: Size }): ReactNode {
  const area = plotArea(size);
  const log = hasLongTail(track.histogram);
  const scale = lengthScale(wholeRange(track.histogram, [], log), log, area.width);
  const bins = binsOf(track.histogram, spansOf(scale, Math.ceil(area.width / BAR_PIXELS)));
  return (
    <>
      <Bars size={size} track={track} bins={bins} scale={scale} logRows={false} />
      <Overlay area={area}>
        <div className="sweep">
          <Targets label="Bars" targets={barTargets(track, bins, scale)} />
        </div>
        <PercentileNames marks={percentileMarks(track, scale)} pixels={area.width} />
      </Overlay>
    </>
  );
}

export function StepChart({
  overview: { profile, steps },
  isPending,
}: {
  overview: Overview;
  isPending: boolean;
}): ReactNode {
  const [size, measure] = useSize();
  const [label, setLabel] = useState<string>();
  const tracks = profile.columns.flatMap((column) =>
    tracksOfColumn(column, profile.rows, undefined),
  );
  const varying = tracks.filter(({ fixed }) => !fixed);
  const track =
    tracks.find((own) => own.label === label) ??
    varying.find(({ column }) => steps?.at(-1)?.changed.includes(column)) ??
    varying[0] ??
    tracks[0];
  if (!track) return <p className="note muted">No column has a length at this point.</p>;
  return (
    <section
      className="chart-panel of-step"
      aria-label="Lengths after the step"
      aria-busy={isPending}
    >
      <div className="toolbar">
        <h2>Lengths of</h2>
        <select
          aria-label="Axis to chart"
          value={track.label}
          onChange={({ target }) => setLabel(target.value)}
        >
          {tracks.map((own) => (
            <option key={own.label} value={own.label}>
              {own.label}
            </option>
          ))}
        </select>
      </div>
      <p className="summary">
        <LengthFigures histogram={track.histogram} />
      </p>
      <div className="chart" ref={measure}>
        {size && <PlainHistogram track={track} size={size} />}
      </div>
    </section>
  );
}
