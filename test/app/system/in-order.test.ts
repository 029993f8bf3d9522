import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inOrder } from '../../../app/system/in-order.js';

test('runs several at once, but no more than the limit, and keeps the order', async () => {
  let [running, most] = [0, 0];
  const results = [];
  const work = async (delay: number) => {
    most = Math.max(most, ++running);
    await setTimeout(delay);
    running--;
    return delay;
  };
  for await (const result of inOrder([9, 1, 5, 0, 7, 2], 3, work)) results.push(result);
  expect(results).toEqual([9, 1, 5, 0, 7, 2]);
  expect(most).toBe(3);
});

test('the earliest error wins, not the quickest', async () => {
  function* items() {
    yield 20;
    throw new Error('later in the file');
  }
  const results = inOrder(items(), 4, (delay) =>
    setTimeout(delay).then(() => Promise.reject(new Error('first'))),
  );
  await expect(results.next()).rejects.toThrow('first');
});
