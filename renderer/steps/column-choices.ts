// The columns that a form offers.
import { shapeText } from '../../app/base/wording.js';
import type { ColumnProfile } from '../../app/profile/profile.js';
import { useStore } from '../state/store.js';
import { useCall } from '../state/use-call.js';
import { useRowsAt } from './chosen-step.js';

export interface ColumnChoice {
  name: string;
  type: string;
}

/** A struct is offered too, before its first field. */
function choicesOf(columns: readonly ColumnProfile[]): ColumnChoice[] {
  const types = new Map<string, string>();
  for (const { name, dtype, shape } of columns) {
    for (const { index } of name.matchAll(/\//g))
      if (index > 0 && !types.has(name.slice(0, index))) types.set(name.slice(0, index), 'struct');
    types.set(
      name,
      shape.length > 0 ? `${dtype} ${shapeText(shape).replaceAll('null', '?')}` : dtype,
    );
  }
  return Array.from(types, ([name, type]) => ({ name, type }));
}

/** Those that reach a step with so many before it. Until they are known, those that the window shows. */
export function useColumnChoices(after: number): ColumnChoice[] {
  const shown = useStore(({ data }) => data.overview);
  const isResult = useStore(
    ({ data, draft }) =>
      data.phase !== 'failed' && after === draft?.steps.length && draft.transform.size === 0,
  );
  const input = useRowsAt(after);
  const { output } = useCall('overviewAt', isResult ? undefined : input);
  return choicesOf((isResult ? shown : (output ?? shown))?.profile.columns ?? []);
}
