// The kinds of step that a pipeline can name, in the order of the help.
import { audio } from './audio/audio.js';
import { logMel } from './audio/log-mel.js';
import type { StepKind } from './kind.js';
import { dedupe } from './rows/dedupe.js';
import { explode } from './rows/explode.js';
import { filter } from './rows/filter.js';
import { origin } from './rows/origin.js';
import { rename } from './rows/rename.js';
import { select } from './rows/select.js';
import { model } from './tensors/model.js';
import { normalize } from './tensors/normalize.js';
import { tokenize } from './text/tokenize.js';
import { vocab } from './text/vocab.js';

export const STEP_KINDS: StepKind[] = [
  select,
  rename,
  filter,
  dedupe,
  origin,
  explode,
  vocab,
  tokenize,
  normalize,
  audio,
  logMel,
  model,
];

export function kindNamed(name: string): StepKind | undefined {
  return STEP_KINDS.find((kind) => kind.name === name);
}
