// What Stop does while the files are read or the steps run.
import type { Draft } from '../../app/config/draft.js';
import { abandonReading, rowsKey, useReading } from './follow.js';
import { redo, undo } from './history.js';
import { closeData } from './opening.js';
import { getState } from './store.js';

/** How many moves along `stack` lead to the nearest draft whose rows pass `test`. */
function movesTo(stack: (Draft | undefined)[], test: (key?: string) => boolean): number {
  const at = stack.findLastIndex((draft) => test(rowsKey(draft)));
  return at < 0 ? Infinity : stack.length - at;
}

function repeat(move: () => void, times: number): void {
  for (let done = 0; done < times; done++) move();
}

/**
 * Goes to the settings whose rows were last whole or, if there were none, to those before the edit
 * that began this reading. It moves through the history, so nothing is lost.
 */
export function stopReading(): void {
  const { draft, past, future } = getState();
  const [now, whole] = [draft, useReading.getState().complete?.draft].map(rowsKey);
  const isWhole = (key?: string): boolean => key !== undefined && key === whole;
  const [back, forth] = [movesTo(past, isWhole), movesTo(future, isWhole)];
  const moves = back < Infinity ? back : movesTo(past, (key) => key !== now);
  // An undo began it.
  if (whole !== now && forth < back) repeat(redo, forth);
  // No edit began it: the files are being read again, or the page has been loaded anew.
  else if (whole === now || moves === Infinity) abandonReading();
  else if (past.at(-moves) === undefined) void closeData();
  else repeat(undo, moves);
}
