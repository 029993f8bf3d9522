// Answers a window's calls about its data. Every call carries all the settings, so the only state
// here is a cache, and a new process can take over from one that crashed.
import { DataError } from '../base/errors.js';
import { convertFrom } from '../calls/convert-from.js';
import { doctor } from '../calls/doctor.js';
import { exportPlan } from '../calls/export.js';
import { suggestAt } from '../calls/suggest.js';
import { verify } from '../calls/verify.js';
import { isSelected } from '../columns/names.js';
import { READ_AGAIN, type RowFilter } from '../config/advice.js';
import { toSettings, type Draft } from '../config/draft.js';
import { fingerprint } from '../config/forms.js';
import { writtenColumns } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import { RowCache } from '../driver/row-cache.js';
import { assess } from '../plan/assess.js';
import { strategyFor } from '../plan/strategies/list.js';
import { stepForm } from '../steps/form/step-form.js';
import { STEP_KINDS } from '../steps/list.js';
import { explained } from '../system/os-errors.js';
import type { Answers, CallOptions, Input, JobCalls } from './api.js';
import { batchPicture } from './batch-picture.js';
import { jointCounts } from './joint-counts.js';
import { overviewOf, peek } from './overview.js';
import { filesOf, Reading, stampOfJob, type Rows } from './reading.js';
import { rowTest } from './row-filters.js';
import { decodedPage, rowPage, skippedPage } from './row-page.js';
import { Selection } from './selection.js';
import { changedByLast, skippedBy } from './step-results.js';
import { StepViews } from './step-views.js';

/**
 * The largest `DistinctShapes.work` that is sent to the window for it to plan by itself. Planning
 * all the strategies then takes about 10 ms.
 */
const WINDOW_WORK = 150_000;

function columnsOf(filter: RowFilter): string[] {
  if ('column' in filter) return [filter.column];
  if ('span' in filter) return [filter.span.column];
  return 'spans' in filter ? filter.spans.map(({ column }) => column) : [];
}

function noPlan(): never {
  throw new Error('Only the result of the steps has a plan');
}

export function openSession(): Answers<keyof JobCalls> {
  let current: Reading | undefined;
  /** The last reading that ended well. It stays while `current` runs or has failed, for Stop and undo. */
  let complete: Reading | undefined;
  let selected: { rows: Rows; key: string; selection: Selection } | undefined;
  let converting: Promise<unknown> | undefined;
  const caches = { whole: new RowCache(), sample: new RowCache() };
  const views = new StepViews(caches);

  /** Makes these the two readings that are held, and frees any other. */
  function hold(next?: Reading, nextComplete?: Reading): void {
    for (const reading of new Set([current, complete]))
      if (reading !== next && reading !== nextComplete) void reading?.close(converting);
    if (nextComplete !== complete) selected = undefined;
    [current, complete] = [next, nextComplete];
  }

  async function rowsFor(draft: Draft, { signal, onUpdate }: CallOptions<'read'>): Promise<Rows> {
    const held = [current, complete].find((reading) => reading?.mayServe(draft));
    if (held) {
      held.onUpdate = onUpdate ?? held.onUpdate;
      const rows = await (held.hasColumnsOf(draft) ? held.done : held.done.catch(() => undefined));
      // Only the `read` call passes `onUpdate`, and only that call checks for changed files.
      const changed = rows && onUpdate && rows.stamp !== stampOfJob(await filesOf(draft), draft);
      signal?.throwIfAborted();
      const isHeld = held === current || held === complete;
      if (rows && !changed && isHeld && held.serves(rows.dataset, draft)) {
        if (onUpdate) hold(held, held);
        return rows;
      }
    }
    views.clear();
    const before = complete?.hasFilesOf(draft) && complete !== held ? complete : undefined;
    const reading = new Reading(draft, caches, before !== undefined);
    hold(reading, before);
    reading.onUpdate = onUpdate;
    reading.done.then(
      () => current === reading && hold(reading, reading),
      () => current === reading && hold(undefined, complete),
    );
    return reading.done;
  }

  function select(rows: Rows, draft: Draft): Selection {
    const columns = writtenColumns(draft);
    const key = fingerprint(columns);
    if (selected?.rows !== rows || selected.key !== key)
      selected = { rows, key, selection: new Selection(rows.dataset, columns) };
    return selected.selection;
  }

  async function selectionFor(draft: Draft, signal?: AbortSignal): Promise<Selection> {
    const rows = await rowsFor(draft, { signal });
    return select(rows, draft);
  }

  /** A `withDataset` that reuses the cached rows if a new read would give exactly the same. */
  function reuse({ draft, stamp }: Input<'convert'>): typeof withDataset {
    const held = current?.mayServe(draft) && current.hasColumnsOf(draft) ? current : undefined;
    return async (files, config, job, needs, use) => {
      const now = stampOfJob(files, config);
      if ((stamp ?? now) !== now) {
        throw new DataError(
          'The sources have changed since they were read, so these figures are not theirs.',
          { fixes: [READ_AGAIN] },
        );
      }
      const rows = await held?.done.catch(() => undefined);
      if (!rows || rows.stamp !== now || !held!.serves(rows.dataset, draft))
        return withDataset(files, config, job, needs, use);
      for (const notice of rows.notices) job.notice(notice);
      return use(rows.dataset);
    };
  }

  return {
    peek: ({ sources }) => peek(sources),
    suggest: (settings, { signal }) => suggestAt((file) => file, settings, { signal }),
    read: ({ draft }, options) =>
      explained(async () => {
        const rows = await rowsFor(draft, options);
        const { dataset, distinct, valueBytes } = select(rows, draft);
        const { overview } = rows;
        return {
          ...overview,
          firstRows: overview.firstRows && rowPage(dataset, 0),
          notices: overview.notices.filter(
            ({ column }) => column === undefined || isSelected(column, writtenColumns(draft)),
          ),
          structure: distinct && distinct.work <= WINDOW_WORK ? distinct : undefined,
          valueBytes,
          stamp: rows.stamp,
        };
      }),
    release() {
      hold();
      views.clear();
      for (const cache of Object.values(caches)) cache.clear();
    },
    async assess({ draft }, { signal }) {
      const selection = await selectionFor(draft, signal);
      const planPacks = strategyFor(draft).packs ? await selection.planner(draft) : undefined;
      return assess(selection.structure, draft, selection.valueBytes, planPacks);
    },
    losses: async ({ draft }, { signal }) => (await selectionFor(draft, signal)).losses(draft),
    async rows({ draft, filter, start, asText, at }, { signal }) {
      if (at && filter.kind === 'skipped')
        return views.use(draft, { ...at, isRemoved: false }, ({ dataset }) =>
          skippedPage(skippedBy(dataset, (at.after ?? draft.steps.length) - 1), start),
        );
      if (at)
        return views.use(draft, at, async ({ dataset, decoders }) => {
          const test =
            filter.kind === 'all' || filter.kind === 'skipped'
              ? undefined
              : rowTest(dataset, filter, noPlan);
          return decodedPage(asText ? await decoders() : [], dataset, start, test, [
            ...columnsOf(filter),
            ...changedByLast(dataset),
          ]);
        });
      const selection = await selectionFor(draft, signal);
      const { dataset } = selection;
      if (filter.kind === 'skipped') return skippedPage(dataset.skippedRows, start);
      const test =
        filter.kind === 'all'
          ? undefined
          : rowTest(dataset, filter, await selection.planner(draft));
      const decoders = asText ? await explained(() => selection.decoders()) : [];
      return decodedPage(decoders, dataset, start, test, columnsOf(filter));
    },
    overviewAt: ({ draft, at }) =>
      views.use(draft, at, ({ dataset, files }) =>
        overviewOf(dataset, files, [], changedByLast(dataset)),
      ),
    stepKinds: () => STEP_KINDS.map(({ name, summary }) => ({ kind: name, summary })),
    stepForm: ({ item, edits }) => stepForm(item, edits),
    async joint({ draft, x, y }, { signal }) {
      return jointCounts((await selectionFor(draft, signal)).structure, x, y);
    },
    async batch({ draft, ...which }, { signal }) {
      const selection = await selectionFor(draft, signal);
      return batchPicture((await selection.planner(draft))(), which);
    },
    convert(input, { signal, onUpdate }) {
      const result = convertFrom(reuse(input), toSettings(input.draft), {
        signal,
        onProgress: onUpdate,
      });
      converting = Promise.allSettled([converting, result]);
      return result;
    },
    verify: ({ folder, againstSource, python }, { signal, onUpdate }) =>
      verify(folder, { againstSource, python: python === true, signal, onProgress: onUpdate }),
    async export({ kind, folder }, { signal }) {
      const notices: string[] = [];
      const onNotice = (notice: string): void => void notices.push(notice);
      return { ...(await exportPlan(kind, folder, {}, { signal, onNotice })), notices };
    },
    doctor: (input, { signal, onUpdate }) =>
      doctor({ full: input?.full, signal, onProgress: onUpdate }),
  };
}
