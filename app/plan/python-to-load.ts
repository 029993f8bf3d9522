// The lines of Python that `convert` and the window give for a new folder.
import { INPUT_IDS, LABELS } from '../base/conventions.js';
import { isInteger, isText } from '../columns/dtype.js';
import { firstSplit } from './element-spec.js';
import type { Storage } from './storage.js';
import type { Ledger, Plan } from './types.js';

/** The usual names of what a model predicts, with the likeliest first. */
const TARGET_NAMES = ['target', 'label', LABELS, 'tags'];

interface Folder {
  output: string;
  plan: Pick<Plan, 'splits' | 'columns'>;
  schema: { marks?: string }[];
  storage: Storage;
  ledger: Pick<Ledger, 'trained'>;
}

/** A JSON string is a Python string too. */
function text(value: string): string {
  return JSON.stringify(value);
}

/** In a pack, a model also needs to know where each sequence starts. */
function inputsText(names: readonly string[], { storage }: Folder): string {
  const { segments } =
    storage.columns.find((own) => own.segments && names.includes(own.values.name)) ?? {};
  const keys = [...names, ...(segments ? [segments.ids, segments.positions] : [])].map(text);
  return keys.length === 1 ? keys[0]! : `{${keys.map((key) => `${key}: ${key}`).join(', ')}}`;
}

/** The arguments `x`, `y` and `shift`, where the steps or the columns' names make them plain. */
function modelArguments(folder: Folder): string | undefined {
  const { plan, schema, ledger } = folder;
  const shifted = (x: string, y: string): string =>
    `x=${inputsText([x], folder)}, y=${text(y)}, shift=True`;
  const numeric = plan.columns.filter(({ dtype }) => !isText(dtype));
  const names = numeric.map(({ name }) => name);
  if (ledger.trained)
    return names.includes(INPUT_IDS) && names.includes(LABELS)
      ? shifted(INPUT_IDS, LABELS)
      : undefined;
  const joined = plan.columns[schema.findIndex(({ marks }) => marks === 'segments')];
  const ids = numeric.filter(({ dtype, shape }) => isInteger(dtype) && shape.length === 1);
  if (joined && ids.length === 3 && ids[0] !== joined) return shifted(ids[0]!.name, ids[0]!.name);
  const target = TARGET_NAMES.find((name) => names.includes(name));
  if (target === undefined)
    return ids.length === 1 && schema.some(({ marks }) => marks === 'scored')
      ? shifted(ids[0]!.name, ids[0]!.name)
      : undefined;
  // Single values beside the sequences are more often keys than features.
  const inputs = numeric.filter(
    ({ name, shape, dtype }) => name !== target && shape.length > 0 && dtype !== 'bool',
  );
  return inputs.length === 1
    ? `x=${inputsText([inputs[0]!.name], folder)}, y=${text(target)}`
    : undefined;
}

/**
 * They run the folder's loader by its path, since `import loader` would give the loader of whichever
 * folder that process had imported first.
 */
export function pythonToLoad(folder: Folder): string[] {
  const call = `load(${text(firstSplit(folder.plan))}, batch_size=32`;
  const forModel = modelArguments(folder);
  return [
    'import runpy',
    `load = runpy.run_path(${text(`${folder.output}/loader.py`)})["load"]`,
    `dataset = ${call})${forModel ? '' : '  # For model.fit, name keys as x= and y=.'}`,
    ...(forModel ? [`for_fit = ${call}, shuffle=True, ${forModel})`] : []),
  ];
}
