import { Maximize2, ZoomIn, ZoomOut } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { counted, grouped, listed, percent } from '../../app/base/wording.js';
import { longestOf, percentileOf } from '../../app/profile/histogram.js';
import { readAsHistogram } from '../columns/reading-options.js';
import { Toggle } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { useSize } from '../controls/use-size.js';
import type { Layout } from '../state/layout.js';
import { setState } from '../state/store.js';
import { useTracks, type Track } from '../state/tracks.js';
import { useLayout } from '../state/use-layout.js';
import { EdgeButtons } from './edge-buttons.js';
import { HeatMap } from './heat-map.js';
import { Histogram } from './histogram.js';
import { LengthFigures } from './length-figures.js';
import { hasLongTail, type Range } from './scale.js';
import { viewedRange } from './use-scale.js';

function TrackSelect(props: {
  label: string;
  tracks: readonly Track[];
  value: Track;
  onChange(track: Track): void;
}): ReactNode {
  return (
    <select
      aria-label={props.label}
      value={props.tracks.indexOf(props.value)}
      onChange={({ target }) => props.onChange(props.tracks[Number(target.value)]!)}
    >
      {props.tracks.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

function Summary({ layout: { track, members, line } }: { layout: Layout }): ReactNode {
  const { histogram, jagged, column } = track;
  const partners = members.filter((name) => name !== column);
  return (
    <p className="summary">
      {histogram.length === 1 ? (
        <span>
          Every {jagged ? 'list' : 'row'} has length <b>{grouped(longestOf(histogram))}</b>
          {line === longestOf(histogram) && ', so this batches as it is'}.
        </span>
      ) : (
        <LengthFigures histogram={histogram} />
      )}
      {partners.length > 0 && <span>grouped with {listed(partners, 3)}</span>}
    </p>
  );
}

/** `range` made `factor` times as wide, around `middle` as far as `whole` allows. */
function zoomed(
  [from, to]: Range,
  whole: Range,
  middle: number,
  factor: number,
): Range | undefined {
  const width = Math.max(4, Math.round((to - from) * factor));
  if (width >= whole[1] - whole[0]) return undefined;
  const start = Math.max(whole[0], Math.min(whole[1] - width, Math.round(middle - width / 2)));
  return [start, start + width];
}

function TrackChart({ track, tracks }: { track: Track; tracks: readonly Track[] }): ReactNode {
  const layout = useLayout(track);
  const [size, measure] = useSize();
  const [wantsHeat, setWantsHeat] = useState<boolean>();
  const [logRows, setLogRows] = useState(false);
  // The log scale and the zoom are reset when another track is shown.
  const [own, setOwn] = useState<{ of: string; log?: boolean; zoom?: Range }>({ of: track.label });
  if (own.of !== track.label) setOwn({ of: track.label });
  const [otherLabel, setOtherLabel] = useState<string>();

  const median = percentileOf(track.histogram, 50);
  const log = own.log ?? hasLongTail(track.histogram);
  const view = { log, zoom: own.zoom };
  const zoom = (factor: number): void => {
    const range = viewedRange(layout, view);
    const middle = median >= range[0] && median <= range[1] ? median : (range[0] + range[1]) / 2;
    setOwn({ ...own, zoom: zoomed(range, viewedRange(layout, { log }), middle, factor) });
  };
  const others = tracks.filter(
    ({ fixed, column, ordinal }) =>
      !fixed && !track.fixed && !(ordinal === track.ordinal && layout.members.includes(column)),
  );
  const other =
    others.find(({ label }) => label === otherLabel) ??
    others.find(({ name }) => layout.grid?.axes.includes(name)) ??
    others.find(({ column }) => column === track.column) ??
    others[0];
  const heat = (wantsHeat ?? (track.isImageSide || layout.grid)) && other;
  const chart = { layout, view, logRows };

  return (
    <section className="chart-panel" aria-label="Lengths">
      <div className="toolbar">
        <h2>Lengths of</h2>
        <TrackSelect
          label="Axis to chart"
          tracks={tracks}
          value={track}
          onChange={({ column, axis }) => setState({ focus: { column, axis } })}
        />
        {heat && others.length > 1 && (
          <TrackSelect
            label="Axis to set it against"
            tracks={others}
            value={heat}
            onChange={({ label }) => setOtherLabel(label)}
          />
        )}
        {other && (
          <Toggle
            label="Heat map"
            title="Set two axes against each other"
            on={!!heat}
            onChange={setWantsHeat}
          />
        )}
        <div className="push cluster">
          <div className="cluster tight">
            <Toggle
              label="Log x"
              title="A log scale for the lengths"
              on={log}
              onChange={(on) => setOwn({ ...own, log: on })}
            />
            <Toggle
              label="Log y"
              title="A log scale for the counts"
              on={logRows}
              onChange={setLogRows}
            />
          </div>
          <div className="cluster tight">
            <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoom(0.5)} />
            <IconButton
              icon={ZoomOut}
              label="Zoom out"
              disabled={!own.zoom}
              onClick={() => zoom(2)}
            />
            <IconButton
              icon={Maximize2}
              label="Show all lengths"
              disabled={!own.zoom}
              onClick={() => zoom(Infinity)}
            />
          </div>
        </div>
      </div>
      <Summary layout={layout} />
      <div className="chart" ref={measure}>
        {size &&
          (heat ? (
            <HeatMap {...chart} key={`${track.label} ${heat.label}`} size={size} other={heat} />
          ) : (
            <Histogram {...chart} size={size} onZoom={(range) => setOwn({ ...own, zoom: range })} />
          ))}
      </div>
      <div className="toolbar">
        <ul className="legend">
          <li className="real">{heat ? 'Rows, stronger for more' : 'Real values'}</li>
          {!heat && (
            <li className="padding">
              Padding{layout.meanPadding && `, ${percent(layout.meanPadding)} on average`}
            </li>
          )}
          <li className="lost">{layout.overflow === 'drop' ? 'Dropped' : 'Cut'}</li>
        </ul>
        <EdgeButtons layout={layout} tracks={tracks} />
      </div>
    </section>
  );
}

export function ChartPanel({ names }: { names: string[] }): ReactNode {
  const columns = names.length;
  const { tracks, track } = useTracks();
  if (track) return <TrackChart track={track} tracks={tracks} />;
  return (
    <section className="chart-panel blank" aria-label="Lengths">
      <h2>Nothing here has a length</h2>
      <p className="muted">
        The {counted(columns, 'column')} hold{columns === 1 && 's'} single values, which batch as
        they are. Add a step to gather rows into sequences, tokenize text or decode audio, or see
        the reading options.
      </p>
      {names.includes('length') && names.includes('count') && (
        <p>
          <button type="button" onClick={() => readAsHistogram(true)}>
            Read it as a histogram of lengths
          </button>
        </p>
      )}
    </section>
  );
}
