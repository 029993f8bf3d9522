// An image has a list of channels for each pixel, whose offsets would take more memory than the
// pixels do. So that level says how long all its lists are, and makes offsets only on demand.
// It is never a column's first or second level.
import { countUp } from './vectors.js';

export interface Evenness {
  lists: number;
  length: number;
}

const EVEN_LEVELS = new WeakMap<object, Evenness>();

export function evenLevel(even: Evenness): { offsets: Int32Array } {
  let offsets: Int32Array | undefined;
  const level = {
    get offsets(): Int32Array {
      return (offsets ??= countUp(even.lists + 1, even.length));
    },
  };
  EVEN_LEVELS.set(level, even);
  return level;
}

/** Undefined unless `evenLevel` made the level. Code that ignores this is only slower. */
export function evennessOf(level: object): Evenness | undefined {
  return EVEN_LEVELS.get(level);
}
