// What the list's controls do to the steps. Each is one change, and so one step of undo.
import { fingerprint } from '../../app/config/forms.js';
import type { StepItem } from '../../app/config/step-item.js';
import { stepLines, stepsOfLines, type StepLine } from '../../app/config/step-lines.js';
import { change } from '../state/history.js';
import { choose, useChosen } from './chosen-step.js';

function changeLines(edit: (lines: StepLine[]) => Omit<StepLine, 'after'>[]): void {
  change((draft) => ({ ...draft, ...stepsOfLines(edit(stepLines(draft))) }));
}

export function addStep(at: number, item: StepItem): void {
  changeLines((lines) => [...lines.slice(0, at), { item, isOn: true }, ...lines.slice(at)]);
}

/** A form's answer comes a moment later, by when its step may have been moved or removed. */
export function replaceStep(at: number, before: StepItem, item: StepItem): void {
  const isIt = (line?: StepLine): boolean => fingerprint(line?.item) === fingerprint(before);
  changeLines((lines) => {
    const now = isIt(lines[at]) ? at : lines.findIndex(isIt);
    return now < 0 ? lines : lines.with(now, { ...lines[now]!, item });
  });
}

export function switchStep(at: number, isOn: boolean): void {
  changeLines((lines) => lines.with(at, { ...lines[at]!, isOn }));
}

export function removeStep(at: number): void {
  changeLines((lines) => lines.toSpliced(at, 1));
  const { line = -1 } = useChosen.getState();
  if (line >= at) choose(line === at ? undefined : line - 1);
}

export function moveStep(from: number, to: number): void {
  changeLines((lines) => lines.toSpliced(from, 1).toSpliced(to, 0, lines[from]!));
  const { line } = useChosen.getState();
  if (line === from) choose(to);
  else if (line !== undefined && line >= Math.min(from, to) && line <= Math.max(from, to))
    choose(line + Math.sign(from - to));
}
