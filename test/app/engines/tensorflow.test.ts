import { afterEach, expect, test, vi } from 'vitest';
import { valuesOf } from '../../../app/columns/values.js';
import { loadBinding } from '../../../app/engines/binding.js';
import { guarded } from '../../../app/engines/choose.js';
import { tensorflowEngine } from '../../../app/engines/tensorflow.js';
import { convert, doctor } from '../../../app/index.js';
import { Job } from '../../../app/system/job.js';
import { converted, hemline, newOutput, shardBytes, submit } from '../../support/calls.js';
import { folderOf, jsonl } from '../../support/files.js';

const binding = loadBinding('auto');
/** The addon's own entry point: every op that libtensorflow runs passes through it. */
const addon = binding.backend.binding as unknown as {
  executeOp: (op: string, ...rest: unknown[]) => { dtype: number; shape: number[] }[];
};
const [TF_FLOAT, TF_INT32] = [1, 3];

const source = () =>
  jsonl(
    '{"ids":[1,2,2147483647],"frames":[[0.5,-0.0]],"words":["a"],"big":[2147483648],"time":[1e300]}',
    '{"ids":[-5],"frames":[[NaN,1],[2,3]],"words":["b","c"],"big":[],"time":[]}',
  );

/** Wraps the addon, whose own functions cannot be replaced. */
function watchOps(
  executeOp = (...args: Parameters<typeof addon.executeOp>) => addon.executeOp(...args),
) {
  const spy = vi.fn<typeof executeOp>(executeOp);
  binding.backend.binding = Object.create(addon, { executeOp: { value: spy } });
  return spy;
}

afterEach(() => {
  binding.backend.binding = addon as never;
});

test.each(['pad', 'bucket', 'ragged'] as const)(
  '%s writes the same bytes as native, and the manifest says which columns went where',
  async (strategy) => {
    const settings = { strategy, padSide: 'left', padValue: -1 } as const;
    const result = await converted(source(), { ...settings, engine: 'tensorflow' });
    expect(shardBytes(result)).toEqual(shardBytes(await converted(source(), settings)));
    expect(result.engine).toMatchObject({ name: 'tensorflow', device: binding.device });
    expect(result.engine.nativeColumns.map(({ name }) => name)).toEqual(['words', 'big', 'time']);
  },
);

test('its kernels really run, on floats and on int64 ids that fit int32, and leak no tensor', async () => {
  const ops = watchOps();
  const tensors = binding.tf.memory().numTensors;
  const { schema } = await converted(source(), {
    engine: 'tensorflow',
    columns: ['ids', 'frames'],
    length: 4,
  });
  expect(schema.map(({ dtype }) => dtype)).toEqual(['int64', 'float32']);
  const gathered = ops.mock.results
    .filter((_, call) => ops.mock.calls[call][0] === 'GatherV2')
    .map(({ value }) => value[0]);
  expect(gathered).toMatchObject([
    { dtype: TF_INT32, shape: [8, 1] },
    { dtype: TF_FLOAT, shape: [8, 2] },
  ]);
  expect(binding.tf.memory().numTensors).toBe(tensors);
});

test('a pad value beyond int32 sends its column through native', async () => {
  const { engine } = await converted(source(), {
    engine: 'tensorflow',
    columns: ['ids'],
    padValue: 2 ** 31,
  });
  expect(engine.nativeColumns).toEqual([{ name: 'ids', reason: expect.stringContaining('int32') }]);
});

test('an op that fails ends a job that asked for its device, and otherwise gives way to native', async () => {
  watchOps(() => {
    throw new Error('OOM when allocating tensor');
  });
  await expect(
    convert({
      sources: source(),
      output: newOutput(),
      engine: 'tensorflow',
      device: binding.device,
    }),
  ).rejects.toThrow(/OOM.*--engine native/);

  const job = new Job();
  const engine = guarded(tensorflowEngine(binding), true, job);
  const values = valuesOf('int32', Int32Array.of(7));
  const cells = { values, fill: values, runs: Int32Array.of(0, 1), firstRuns: Int32Array.of(0, 1) };
  expect(engine.lay(cells, 1)).toBe(cells);
  expect([engine.name, job.notices]).toEqual([
    'native',
    [expect.stringContaining('went on with the native engine')],
  ]);
});

test('doctor runs an op on the binding', async () => {
  expect((await doctor()).tensorflow).toMatchObject({
    backend: 'tensorflow',
    gpu: binding.device !== 'cpu',
    version: expect.stringMatching(/^2\.\d+/),
  });
});

test('a GPU that is not there is an error, not a quiet run on the CPU', () => {
  expect(hemline(['convert', source(), '-o', newOutput(), '--device', 'gpu:63'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not on gpu:63'),
  });
});

test.each([
  ['absent', {}, 'is not installed'],
  [
    'present without its addon',
    { 'node_modules/@tensorflow/tfjs-node-gpu/package.json': '{}' },
    'without its addon',
  ],
])('with the binding %s, auto works on native and says so', async (_, files, state) => {
  const env = { HEMLINE_TENSORFLOW_DIR: folderOf(files) };
  const output = newOutput();
  const auto = hemline(['convert', source(), '-o', output, '--json'], env);
  expect(JSON.parse(auto.stdout).engine.name).toBe('native');
  expect(auto.stderr).toContain('Using the native engine');
  await submit(output);

  const remedy = expect.stringMatching(new RegExp(`${state}.*hemline link-tensorflow`));
  expect(
    hemline(['convert', source(), '-o', newOutput(), '--engine', 'tensorflow'], env),
  ).toMatchObject({ status: 1, stderr: remedy });
  expect(JSON.parse(hemline(['doctor', '--json'], env).stdout).tensorflow).toMatchObject({
    backend: null,
    gpu: false,
    problem: remedy,
  });
});

test('link-tensorflow refuses a folder without the library', () => {
  expect(hemline(['link-tensorflow', folderOf()])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('c_api.h'),
  });
});
