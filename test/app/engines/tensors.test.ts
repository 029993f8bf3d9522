import { afterEach, expect, test, vi } from 'vitest';
import { loadBinding } from '../../../app/engines/binding.js';
import { converted, rowsOf } from '../../support/calls.js';
import { folderOf, wav } from '../../support/files.js';

const { tf, backend } = loadBinding('auto');
const execute = backend.executeSingleOutput.bind(backend);
const clips = () => folderOf({ 'a.wav': wav(16_000), 'b.wav': wav(4000), 'c.wav': wav(9000) });
const settings = { transform: { audio: ['log-mel', 'normalize'] }, engine: 'tensorflow' as const };

/** Makes the Fourier transform fail as a full GPU does, for more than `most` frames. */
function limitMemory(most: number) {
  const sizes: number[] = [];
  vi.spyOn(backend, 'executeSingleOutput').mockImplementation((op, attributes, inputs) => {
    if (op === 'RFFT' && sizes.push(inputs[0].shape[0]) && inputs[0].shape[0] > most)
      throw new Error('OOM when allocating tensor');
    return execute(op, attributes, inputs);
  });
  return sizes;
}

afterEach(() => void vi.restoreAllMocks());

test('no tensor outlives a job, whether it ends well or not', async () => {
  const before = tf.memory().numTensors;
  const sizes = limitMemory(Infinity);
  await converted(clips(), settings);
  // Once to write, and once more to verify against the source.
  expect(sizes.reduce((a, b) => a + b)).toBe(2 * (98 + 23 + 54));
  limitMemory(0);
  await expect(rowsOf(clips(), settings)).rejects.toThrow('One item does not fit the memory');
  expect(tf.memory().numTensors).toBe(before);
});

test('when memory runs out the batch is halved, and the result is the same', async () => {
  const whole = await converted(clips(), settings);
  const sizes = limitMemory(40);
  const halved = await converted(clips(), settings);
  expect(sizes.slice(0, 4)).toEqual([175, 87, 43, 21]);
  expect(halved.notices.join()).toContain('smaller batches');
  const [expected, found] = await Promise.all(
    [whole, halved].map(async ({ output }) =>
      (await rowsOf(output)).flatMap(({ audio }) => (audio as number[][]).flat()),
    ),
  );
  expect(found).toEqual(expected.map((value) => expect.closeTo(value, 3)));
});

test('a long clip goes to the device in pieces of bounded size', async () => {
  const sizes = limitMemory(Infinity);
  await converted(folderOf({ 'long.wav': wav(16_000 * 400) }), {
    transform: { audio: 'log-mel:bands=2' },
    engine: 'tensorflow',
  });
  expect(sizes.length).toBeGreaterThan(1);
  expect(Math.max(...sizes) * 512 * 4).toBeLessThanOrEqual(2 ** 26);
});
