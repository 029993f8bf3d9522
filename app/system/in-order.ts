/**
 * Runs `work` on up to `limit` items at once and yields the results in the items' order. Errors
 * keep that order too, so that which fault is reported never depends on timing.
 */
export async function* inOrder<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  limit: number | ((item: Item) => number),
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  const start = (task: Promise<Result>): void => {
    task.catch(() => undefined);
    running.push(task);
  };
  async function* started(): AsyncGenerator<number> {
    try {
      for await (const item of items) {
        // Waiting here, with the next item in hand, refills a thread as soon as it is free.
        const most = typeof limit === 'number' ? limit : limit(item);
        if (running.length >= most) await running.at(-most);
        start(work(item));
        yield most;
      }
    } catch (error) {
      start(Promise.reject(error));
    }
  }
  try {
    for await (const most of started()) while (running.length > most) yield await running.shift()!;
    while (running.length > 0) yield await running.shift()!;
  } finally {
    await Promise.allSettled(running);
  }
}
