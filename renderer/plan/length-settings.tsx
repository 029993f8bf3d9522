import type { ReactNode } from 'react';
import { UsageError } from '../../app/base/errors.js';
import { grouped, listed, quoted } from '../../app/base/wording.js';
import { choicesOf } from '../../app/config/settings/table.js';
import { lengthText, type Length } from '../../app/config/values.js';
import { strategyFor } from '../../app/plan/strategies/list.js';
import { Segmented, Select, TextField, Toggle } from '../controls/fields.js';
import { parseSetting, SettingControl } from '../controls/settings.js';
import { change } from '../state/history.js';
import { layoutOf, overflowOf } from '../state/layout.js';
import { withLength, withOverflow } from '../state/length-edits.js';
import { getState, useDraft } from '../state/store.js';
import { profileOf, useTracks, type Track } from '../state/tracks.js';
import { useLayout } from '../state/use-layout.js';

const PRESETS: Length[] = ['max', { percentile: 99 }, { percentile: 95 }];

function LengthField({ track, tracks }: { track: Track; tracks: readonly Track[] }): ReactNode {
  const { asked, limit } = useLayout(track);
  const own = tracks.filter(({ column }) => column === track.column);
  // Explicit bucket widths also limit the length, so a number is shown as the effective limit.
  const shown = lengthText([typeof asked === 'object' || limit === Infinity ? asked : limit]);

  /** One length is for this axis, and several, as in 20x20, are for the column's axes in turn. */
  function set(lengths: Length[]): void {
    const targets = lengths.length > 1 ? own : [track];
    if (lengths.length > targets.length)
      throw new UsageError(`${quoted(track.column)} varies on fewer than ${lengths.length} axes.`);
    const { assessment } = getState();
    const { groups } = profileOf(getState())!;
    change((draft) =>
      lengths.reduce(
        (now, length, at) =>
          withLength(
            now,
            layoutOf(targets[at]!, tracks, now, groups, { assessment, pending: true }),
            length,
          ),
        draft,
      ),
    );
  }
  return (
    <TextField
      label={own.length > 1 ? `Length, axis ${track.axis}` : 'Length'}
      setting="length"
      value={shown}
      onCommit={(text) =>
        set(parseSetting('length', text.replace(/\s|,(?=\d{3})/g, '')).all ?? ['max'])
      }
    >
      {PRESETS.map((length) => {
        const text = lengthText([length]);
        return (
          <Toggle key={text} label={text} on={text === shown} onChange={() => set([length])} />
        );
      })}
    </TextField>
  );
}

export function LengthSettings(): ReactNode {
  const draft = useDraft();
  const { tracks, track } = useTracks();
  if (!track) return null;
  return (
    <>
      <h2 className="eyebrow">
        Layout <span className="name">{track.column}</span>
      </h2>
      {tracks
        .filter(({ column }) => column === track.column)
        .map((own) => (
          <LengthField key={own.label} track={own} tracks={tracks} />
        ))}
      {draft.widths && draft.passedEdges && (
        <p className="muted">
          Bucket edges at or past the length: {listed(draft.passedEdges.map(grouped))}. They return
          when it is raised.
        </p>
      )}
      <Select
        setting="overflow"
        value={overflowOf(draft)}
        options={choicesOf('overflow')}
        onChange={(overflow) => change((now) => withOverflow(now, overflow))}
      />
      {overflowOf(draft) === 'split' && <SettingControl setting="overlap" />}
      {strategyFor(draft).pads && (
        <Segmented
          setting="padSide"
          value={draft.padSide}
          options={choicesOf('padSide')}
          onChange={(padSide) => change({ padSide })}
        />
      )}
    </>
  );
}
