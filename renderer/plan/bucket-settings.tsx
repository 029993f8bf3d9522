import { Minus, Plus } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { UsageError } from '../../app/base/errors.js';
import { isGroupedNumber, oneNumberOrTwo } from '../../app/config/number-lists.js';
import { parseConfig } from '../../app/config/schema.js';
import { MOST_BUCKETS } from '../../app/config/values.js';
import { DEFAULT_BUCKETS } from '../../app/plan/optimal-widths.js';
import { bucketAxes } from '../../app/plan/shapes.js';
import { strategyFor } from '../../app/plan/strategies/list.js';
import { longestOf } from '../../app/profile/histogram.js';
import { Select, TextField } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { parseSetting, SettingControl } from '../controls/settings.js';
import { useSettled } from '../controls/use-settled.js';
import { change } from '../state/history.js';
import { askedBuckets, withBucketBy, withOptimal, withWidths } from '../state/length-edits.js';
import { useDraft, useStore } from '../state/store.js';
import { useTracks, type Track } from '../state/tracks.js';
import { useLayout } from '../state/use-layout.js';
import { WasteChart } from './waste-chart.js';

function Buckets({ main, varying }: { main: Track; varying: readonly Track[] }): ReactNode {
  const draft = useDraft();
  const layout = useLayout(main);
  const liveCurve = useStore(({ assessment }) => assessment?.curve);
  const curve = useSettled(liveCurve) ?? liveCurve;
  const latest = useRef(layout);
  useEffect(() => void (latest.current = layout));
  // There are no more buckets than lengths, however many are asked for.
  const planned = useStore(({ assessment, pending }) =>
    pending ? undefined : assessment?.outcomes.bucket.plan?.widths.length,
  );
  const count = planned ?? askedBuckets(draft) ?? DEFAULT_BUCKETS;
  const setCount = (buckets: number): void =>
    change((now) => ({ ...withOptimal(now, latest.current, buckets), strategy: 'bucket' }));
  // The curve is of buckets on one axis.
  const chart = !layout.grid && curve && curve.wastes.length > 1 && (
    <WasteChart
      curve={curve}
      count={count}
      measure={draft.bucketCost === 'attention' ? 'Attention on padding' : 'Padding'}
      axis={layout.hasOthers ? main.label : undefined}
      onPick={setCount}
    />
  );
  if (!strategyFor(draft).hasBuckets) return !strategyFor(draft).packs && chart;

  const setWidths = (text: string): void => {
    if (text.trim() === '') {
      setCount(count);
      return;
    }
    const { widths } = parseConfig({
      widths: parseSetting('widths', text),
      multipleOf: draft.multipleOf,
    });
    // The window shows numbers as 8,192, so that may be what is meant, and two widths would cut rows.
    const cuts = widths!.length === 2 && widths![1]! < longestOf(main.histogram);
    if (cuts && isGroupedNumber(text.trim()))
      throw new UsageError(`${oneNumberOrTwo(text.trim())}.`);
    change((now) => withWidths(now, layout, widths!));
  };
  const [first, second] = bucketAxes(
    draft.bucketBy,
    varying.map(({ column }) => column),
  );
  const names = [...new Set([...varying.map(({ name }) => name), first ?? main.name])];
  const others = varying
    .filter(({ column, ordinal }) => !(ordinal === main.ordinal && layout.members.includes(column)))
    .map(({ name }) => name);
  return (
    <>
      <TextField
        setting="buckets"
        value={String(count)}
        onCommit={(text) => setCount(parseSetting('buckets', text) ?? DEFAULT_BUCKETS)}
      >
        <IconButton
          icon={Minus}
          label="Fewer buckets"
          disabled={count <= 1}
          onClick={() => setCount(count - 1)}
        />
        <IconButton
          icon={Plus}
          label="More buckets"
          disabled={count >= MOST_BUCKETS}
          onClick={() => setCount(count + 1)}
        />
      </TextField>
      <TextField
        label={draft.widths ? 'Widths' : 'Optimal widths'}
        setting="widths"
        value={layout.widths.join(', ')}
        onCommit={setWidths}
      />
      {layout.hasOthers && (
        <>
          <Select
            setting="bucketBy"
            value={String(first === undefined ? -1 : names.indexOf(first))}
            options={[
              ['-1', 'The most wasteful axis'],
              ...names.map((name, at) => [String(at), name] as const),
            ]}
            onChange={(at) => change((now) => withBucketBy(now, names[Number(at)]))}
          />
          <Select
            label="And by"
            setting="bucketBy"
            value={String(second === undefined ? -1 : others.indexOf(second))}
            options={[
              ['-1', 'No other axis'],
              ...others.map((name, at) => [String(at), name] as const),
            ]}
            onChange={(at) =>
              change((now) =>
                withBucketBy(now, [first ?? main.name].concat(others[Number(at)] ?? []).join()),
              )
            }
          />
        </>
      )}
      <SettingControl setting="bucketCost" />
      {chart}
    </>
  );
}

export function BucketSettings(): ReactNode {
  const { tracks } = useTracks();
  const bucketBy = useStore(({ draft }) => draft!.bucketBy);
  const plan = useStore(({ assessment }) => assessment?.outcomes.bucket.plan);
  const lead = plan?.dimensions[plan.main ?? -1]?.members[0];
  const varying = tracks.filter(({ fixed }) => !fixed);
  const main =
    tracks.find(({ column, axis }) => column === lead?.column && axis === lead.axis) ??
    varying.find(({ name }) => name === bucketBy) ??
    varying[0];
  return main && <Buckets main={main} varying={varying} />;
}
