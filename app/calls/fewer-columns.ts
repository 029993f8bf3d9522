// Runs an output's pipeline on fewer columns than it was made for, as on new data without labels.
import { DataError, UsageError, type HemlineError, type MissingColumn } from '../base/errors.js';
import { listed, quoted, shellWord } from '../base/wording.js';
import { isSelected, isWithin } from '../columns/names.js';
import { parseConfig, type Config, type Settings } from '../config/schema.js';
import { flagName } from '../config/settings/table.js';
import { isUnchanged } from '../steps/column-names.js';
import { drawIndex, namesAfter } from '../steps/compile.js';
import { labelOf } from '../steps/errors.js';
import type { Step } from '../steps/kind.js';
import { itemOf, parseSteps } from '../steps/parse.js';
import { withoutColumns } from '../steps/without-columns.js';
import { withPinsMoved } from './added-steps.js';

function pinnedSourceColumns({ columns, sourceTypes, steps, axes }: Config): string[] {
  return columns ?? [...((steps.length > 0 ? sourceTypes : axes)?.keys() ?? [])];
}

/** Whether the column still holds the source's values where these steps draw the shares. */
function isUnchangedAtDraw(
  name: string,
  steps: readonly Step[],
  columns: readonly string[],
): boolean {
  return namesAfter(steps.slice(0, drawIndex(steps)), columns).columns.some(
    (own) => own.name === name && isUnchanged(own),
  );
}

/** The pipeline without the steps and pins that serve only what `chosen` leaves out. */
export function withFewerColumns(
  saved: Settings,
  chosen: Settings['columns'],
  notices: string[],
): Settings {
  const config = parseConfig(saved);
  const { columns } = parseConfig({ columns: chosen });
  const all = pinnedSourceColumns(config);
  const present = all.filter((name) => isSelected(name, columns));
  if (present.length === all.length) return saved;
  const savedSteps = parseSteps(config.steps);
  const { steps, passedOver, absent } = withoutColumns(savedSteps, all, present);
  if (passedOver.length > 0)
    notices.push(
      `Passed over, as --columns leaves out what they read: ${listed(passedOver.map(labelOf))}.`,
    );
  // Passing over a step can delay the draw of the splits until another step has changed the key.
  const key = config.keepTogether;
  const losesKey =
    key !== undefined &&
    present.includes(key) &&
    isUnchangedAtDraw(key, savedSteps, all) &&
    !isUnchangedAtDraw(key, steps, present);
  if (losesKey)
    notices.push(
      `The shares are now drawn after a step has changed ${quoted(key)}, so the pipeline's --keep-together is not applied.`,
    );
  const pinned = [...(config.axes?.keys() ?? [])];
  const select = pinned.filter((name) => !absent.includes(name));
  return {
    ...saved,
    ...(select.length > 0 && withPinsMoved(config, [{ select }], pinned)),
    ...(losesKey && { keepTogether: undefined }),
    steps: steps.map(itemOf),
  };
}

/**
 * `label` and `stratify` read their column even where `columns` leaves it out. Where the sources lack
 * it too, this gives the pipeline without those settings.
 */
export function withoutCountsBy(
  saved: Settings,
  changes: Settings,
  { name, found }: MissingColumn,
  notices: string[],
): Settings | undefined {
  const { columns } = parseConfig({ columns: changes.columns });
  if (isSelected(name, columns)) return undefined;
  const keys = (['label', 'stratify'] as const).filter(
    (key) => changes[key] === undefined && saved[key] !== undefined && !found.includes(saved[key]),
  );
  if (!keys.some((key) => saved[key] === name)) return undefined;
  notices.push(
    `The data has no ${quoted(name)}, so the pipeline's ${listed(keys.map(flagName))} is not applied.`,
  );
  return { ...saved, ...Object.fromEntries(keys.map((key) => [key, undefined])) };
}

/** Where the column is one of the pipeline's own, the error gains the way past it. */
export function adviceOnMissing(
  saved: Settings,
  error: HemlineError,
  { name, found }: MissingColumn,
): HemlineError {
  const config = parseConfig(saved);
  const all = pinnedSourceColumns(config);
  const present = all.filter((own) => found.some((other) => isWithin(other, own)));
  const isOwn = [...all, config.label, config.stratify].includes(name);
  if (!config.axes || !isOwn || present.length === 0 || name === config.keepTogether) return error;
  const problem = `The data has no column ${quoted(name)}, which the pipeline was made with. It has ${listed(found.map(quoted), 30)}.`;
  try {
    withoutColumns(parseSteps(config.steps), all, present);
  } catch (refusal) {
    if (!(refusal instanceof UsageError)) throw refusal;
    return new DataError(`${problem} The pipeline's ${refusal.message}`);
  }
  return new DataError(
    `${problem} Add the column or, for data without labels, pass --columns ${shellWord(present.join(','))} to go on without it.`,
    { fixes: [{ label: `Go on without ${quoted(name)}`, change: { columns: present } }] },
  );
}
