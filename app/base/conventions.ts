/** The split that statistics are learned from, and that the shares of `split` divide. */
export const TRAINING_SPLIT = 'train';

/** The label that losses leave out, as in PyTorch and Hugging Face's trainers. */
export const IGNORED_LABEL = -100;

/** How many of these labels a loss takes into account. */
export function countTrained(labels: Int32Array): number {
  let count = 0;
  for (let at = 0; at < labels.length; at++) if (labels[at] !== IGNORED_LABEL) count++;
  return count;
}

/** The masks that the steps `holdout` and `fill` add. Each is false on padding too. */
export const SCORED = 'scored';
export const VALID_SUFFIX = '_valid';

/** The names that Hugging Face's models give to the ids of tokens, and to what they are trained on. */
export const INPUT_IDS = 'input_ids';
export const LABELS = 'labels';
