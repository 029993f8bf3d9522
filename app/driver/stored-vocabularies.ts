// YAML is slow and large to write and to parse, so a large vocabulary goes in a file beside its pipeline.
import { mapValues } from '../config/forms.js';
import type { Settings } from '../config/schema.js';
import type { PinnedSteps } from './pin-steps.js';

const MOST_LISTED_VALUES = 10_000;

/** The settings of a pinned pipeline, and the values of each file that they now name. */
export function withVocabulariesStored(settings: Settings): {
  settings: Settings;
  files: Map<string, string[]>;
} {
  const files = new Map<string, string[]>();
  const store = <Own>(vocab: Own): Own => {
    const { values, ...rest } = vocab as { values?: string[] };
    if (!values || values.length <= MOST_LISTED_VALUES) return vocab;
    const stored = `vocabulary-${files.size + 1}.json`;
    files.set(stored, values);
    return { ...rest, stored } as Own;
  };
  const { steps, transform } = settings as Partial<PinnedSteps>;
  const changed = {
    steps: steps?.map((step) => (step.vocab ? { vocab: store(step.vocab) } : step)),
    transform:
      transform &&
      mapValues(transform, (chain) =>
        chain.map((own) => (own.kind === 'vocab' ? store(own) : own)),
      ),
  };
  return { settings: files.size > 0 ? { ...settings, ...changed } : settings, files };
}
