/** The split that statistics are learned from, and that the shares of `split` divide. */
export const TRAINING_SPLIT = 'train';

/** The label that losses leave out, as in PyTorch and Hugging Face's trainers. */
export const IGNORED_LABEL = -100;

/** The masks that the steps `holdout` and `fill` add. Each is false on padding too. */
export const SCORED = 'scored';
export const VALID_SUFFIX = '_valid';
