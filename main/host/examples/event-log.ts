// A shop's clicks, in the order of time. A user often goes on to the item next to the last.
import { Dice, times } from './dice.js';
import type { ExampleFiles } from './files.js';

const USERS = 400;
const ITEMS = 150;
const START_MS = Date.UTC(2024, 0, 1);
const DAY_MS = 86_400_000;

export function eventLog(): ExampleFiles {
  const dice = new Dice();
  const events = Array.from({ length: USERS }, (_, user) => {
    let [item, timeMs] = [dice.below(ITEMS), START_MS + dice.below(30 * DAY_MS)];
    return times(3 + dice.length(16, 0.7, 150), () => {
      item = dice.uniform() < 0.7 ? (item + 1) % ITEMS : dice.below(ITEMS);
      timeMs += 1000 + dice.below(DAY_MS);
      return { timeMs, cells: `${user + 1},sku-${item + 100}` };
    });
  });
  const lines = events
    .flat()
    .toSorted((a, b) => a.timeMs - b.timeMs)
    .map(({ cells, timeMs }) => `${cells},${new Date(timeMs).toISOString().slice(0, 19)}\n`);
  return { files: { 'events.csv': `user,item,time\n${lines.join('')}` }, opens: 'events.csv' };
}
