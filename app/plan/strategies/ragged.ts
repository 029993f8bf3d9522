// Nothing is padded, and the loader gives tf.RaggedTensors.
import type { StrategyModule } from './strategy.js';

export const ragged: StrategyModule = {
  pads: false,
  hasBuckets: false,
  packs: false,
  widthOf: ({ longestOfAll }) => longestOfAll,
  missingSetting: () => undefined,
};
