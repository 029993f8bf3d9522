// The kinds of step that a pipeline can name, in the order of the help.
import { audio } from './audio/audio.js';
import { logMel } from './audio/log-mel.js';
import { chat } from './chat/chat.js';
import { image } from './images/image.js';
import type { StepKind } from './kind.js';
import { dedupe } from './rows/dedupe.js';
import { derive } from './rows/derive.js';
import { explode } from './rows/explode.js';
import { filter } from './rows/filter.js';
import { join } from './rows/join.js';
import { mix } from './rows/mix.js';
import { origin } from './rows/origin.js';
import { rename } from './rows/rename.js';
import { select } from './rows/select.js';
import { concat } from './sequences/concat.js';
import { fill } from './sequences/fill.js';
import { holdout } from './sequences/holdout.js';
import { sequence } from './sequences/sequence.js';
import { stack } from './sequences/stack.js';
import { window } from './sequences/window.js';
import { model } from './tensors/model.js';
import { normalize } from './tensors/normalize.js';
import { chars } from './text/chars.js';
import { multiHot } from './text/multi-hot.js';
import { separate } from './text/separate.js';
import { template } from './text/template.js';
import { vocab } from './text/vocab.js';
import { tokenize } from './tokens/tokenize.js';

export const STEP_KINDS: StepKind[] = [
  select,
  rename,
  filter,
  dedupe,
  origin,
  explode,
  join,
  derive,
  mix,
  sequence,
  holdout,
  stack,
  fill,
  window,
  chars,
  separate,
  template,
  vocab,
  multiHot,
  tokenize,
  chat,
  concat,
  normalize,
  audio,
  logMel,
  image,
  model,
];

export function kindNamed(name: string): StepKind | undefined {
  return STEP_KINDS.find((kind) => kind.name === name);
}
