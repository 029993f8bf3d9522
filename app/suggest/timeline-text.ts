import { grouped } from '../base/wording.js';
import type { Clock } from './clock.js';
import { mention } from './offer.js';
import type { Timeline } from './timeline.js';

export function orderText(clock: Clock | undefined): string {
  if (!clock) return "they are taken in the file's order";
  return `${mention(...clock.columns)} ${clock.columns.length > 1 ? 'order' : 'orders'} them`;
}

/** Such as `"user" repeats, with about 50 rows each, and "time" orders them.` */
export function keyText({ keys, clock, grouping }: Timeline): string {
  const rows = grouped(Math.round(Number(grouping.rowsEach.toPrecision(2))));
  return `${mention(...keys)} ${keys.length > 1 ? 'repeat' : 'repeats'}, with about ${rows} rows each, and ${orderText(clock)}.`;
}
