import type { Strategy } from '../../config/values.js';
import { bucket } from './bucket.js';
import { pack } from './pack.js';
import { pad } from './pad.js';
import { ragged } from './ragged.js';
import type { StrategyModule } from './strategy.js';

const MODULES: Record<Strategy, StrategyModule> = { pad, bucket, ragged, pack };

/** The module of the strategy that a plan or a window's settings name. */
export function strategyFor({ strategy }: { strategy: Strategy }): StrategyModule {
  return MODULES[strategy];
}

/** Whether all the records have one shape. */
export function hasOneShape(plan: { strategy: Strategy }): boolean {
  return strategyFor(plan).pads && !strategyFor(plan).hasBuckets;
}
