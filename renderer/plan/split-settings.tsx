import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { TRAINING_SPLIT } from '../../app/base/conventions.js';
import { UsageError } from '../../app/base/errors.js';
import { counted } from '../../app/base/wording.js';
import { withHeldOut, withoutFiles } from '../../app/config/draft-files.js';
import { pathsOf, type Draft } from '../../app/config/draft.js';
import { parseConfig, splitShares, type Config } from '../../app/config/schema.js';
import { divideRows } from '../../app/plan/split-draw.js';
import { Fold, TextInput } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { SettingControl } from '../controls/settings.js';
import { baseName } from '../host/paths.js';
import { change } from '../state/history.js';
import { attempt, choosePaths } from '../state/opening.js';
import { useDraft, useStore } from '../state/store.js';
import { profileOf } from '../state/tracks.js';

type Entry = [name: string, part: number | string[]];

function tidy(share: number): number {
  return Number(share.toFixed(9));
}

/** 20%, 20 and 0.2 are all a fifth. */
function shareOf(text: string): number {
  const number = Number(text.replace('%', ''));
  return tidy(text.includes('%') || number >= 1 ? number / 100 : number);
}

/** `train` takes the share that the others leave. */
function setSplits(entries: Entry[]): void {
  if (new Set(entries.map(([name]) => name)).size < entries.length)
    throw new UsageError('Another split has that name.');
  const shares = entries.flatMap(([, part]) => (typeof part === 'number' ? part : []));
  const rest = tidy(shares.reduce((left, share) => left - share, 1));
  if (rest < 0) throw new UsageError('The shares come to more than 100%.');
  const train: Entry[] = shares.length > 0 && rest > 0 ? [[TRAINING_SPLIT, rest]] : [];
  const { split } = parseConfig({ split: new Map([...train, ...entries]) });
  change({ split, ...(shares.length === 0 && { stratify: undefined, keepTogether: undefined }) });
}

/** The split's files are no longer read, unless they are the only ones. */
function withoutSplitOf(draft: Draft, paths: string[]): Draft {
  const rest = withoutFiles(draft, paths);
  return pathsOf(rest).length > 0 ? rest : { ...rest, sources: paths };
}

function freeName({ split }: Config, taken: readonly string[]): string {
  const names = ['validation', 'test', ...Array.from(split, (_, at) => `split${at + 2}`), 'extra'];
  return names.find((name) => !split.has(name) && !taken.includes(name))!;
}

export function SplitSettings(): ReactNode {
  const draft = useDraft();
  const splits = useStore((state) => profileOf(state)?.splits) ?? [];
  const entries = [...draft.split].filter(
    ([name, part]) => name !== TRAINING_SPLIT || typeof part !== 'number',
  );
  // With steps, rows are assigned to splits while reading, so the profile has the splits' sizes.
  const isDrawn = draft.steps.length > 0;
  const rowsIn = (split: string): number => splits.find(({ name }) => name === split)?.rows ?? 0;
  const draws = isDrawn
    ? splitShares(draft).map(([name]) => ({ name, rows: rowsIn(name) }))
    : divideRows(rowsIn(TRAINING_SPLIT), splitShares(draft));
  const isRough = !isDrawn && (draft.stratify ?? draft.keepTogether) !== undefined;
  const next = freeName(
    draft,
    splits.map(({ name }) => name),
  );
  const addFiles = async (): Promise<void> => {
    const paths = await choosePaths('files');
    if (paths.length > 0) change((now) => withHeldOut(now, new Map([[next, paths]])));
  };
  return (
    <Fold title="Splits">
      {entries.map(([name, part], at) => (
        <div key={at} className="field-row split">
          <TextInput
            aria-label={`Name of split ${name}`}
            value={name}
            onCommit={(text) => setSplits(entries.with(at, [text.trim(), part]))}
          />
          {typeof part === 'number' ? (
            <TextInput
              aria-label={`Share of ${name}`}
              value={`${tidy(part * 100)}%`}
              onCommit={(text) => setSplits(entries.with(at, [name, shareOf(text)]))}
            />
          ) : (
            <span className="name" title={part.join('\n')}>
              {part.map(baseName).join(', ')}
            </span>
          )}
          <IconButton
            icon={X}
            label={`Remove split ${name}`}
            onClick={() =>
              typeof part === 'number'
                ? setSplits(entries.toSpliced(at, 1))
                : change((now) => withoutSplitOf(now, part))
            }
          />
        </div>
      ))}
      {draws.length > 0 && (
        <p className="muted">
          {draws
            .map(({ name, rows }) => `${name}: ${isRough ? 'about ' : ''}${counted(rows, 'row')}`)
            .join(' · ')}
        </p>
      )}
      <div className="buttons" data-setting="split">
        <button
          type="button"
          onClick={() => void attempt(async () => setSplits([...entries, [next, 0.1]]))}
        >
          Hold out a share
        </button>
        <button type="button" onClick={() => void attempt(addFiles)}>
          Hold out files…
        </button>
      </div>
      {draws.length > 0 && (
        <>
          <SettingControl setting="stratify" />
          <SettingControl setting="keepTogether" />
        </>
      )}
      <SettingControl setting="seed" />
    </Fold>
  );
}
