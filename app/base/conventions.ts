/** The split that statistics are learned from, and that the shares of `split` divide. */
export const TRAINING_SPLIT = 'train';

/** The label that losses leave out, as in PyTorch and Hugging Face's trainers. */
export const IGNORED_LABEL = -100;
