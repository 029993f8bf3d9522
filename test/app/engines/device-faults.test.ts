// A GPU's faults, played by the real binding with its ops replaced. The messages are TensorFlow's.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { SAMPLES } from '../../../app/calls/device-samples.js';
import { describeHealth } from '../../../app/calls/doctor-text.js';
import { loadBinding } from '../../../app/engines/binding.js';
import { causeOf, faultOf } from '../../../app/engines/faults.js';
import { convert, doctor } from '../../../app/index.js';
import { jobEnvironment, needsNewProcess } from '../../../main/jobs/environment.js';
import { hemline, newOutput } from '../../support/calls.js';
import { fileOf, folderOf, jsonl, wav } from '../../support/files.js';

vi.mock('../../../app/engines/gpu.js', async (original) => ({
  ...(await original()),
  hasNvidiaDriver: () => process.platform === 'win32',
}));

const binding = loadBinding('auto');
const { backend, tf, device } = binding;
const execute = backend.executeSingleOutput.bind(backend);
const status = (code: number, message: string) =>
  new Error(`Invalid TF_Status: ${code}\nMessage: ${message}`);
const FULL = status(
  13,
  'Failed copying input tensor from CPU:0 to GPU:0: Dst tensor is not initialized.',
);
const CUDNN = status(
  2,
  'Failed to get convolution algorithm. This is probably because cuDNN failed to initialize',
);

function onOps(replacement: typeof execute) {
  binding.device = 'gpu:0';
  vi.spyOn(backend, 'executeSingleOutput').mockImplementation(replacement);
}

function modelJob() {
  const folder = folderOf();
  const { rows, steps, files } = SAMPLES.model(folder);
  for (const [name, content] of Object.entries(files))
    writeFileSync(path.join(folder, name), content);
  const sources = jsonl(...rows.map((x) => ({ x })));
  return convert({ sources, output: newOutput(), steps, badRows: 'skip' });
}

afterEach(() => {
  binding.device = device;
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

test.each([
  [FULL, 'memory'],
  [status(8, 'no room'), 'memory'],
  [CUDNN, 'device'],
  [status(13, 'Blas xGEMM launch failed : a.shape=[1,8,32]'), 'device'],
  [status(12, 'DNN library is not found.'), 'device'],
  [status(9, 'a fault that no list holds'), 'device'],
  [status(3, 'indices[0] = 9 is not in [0, 4)'), 'input'],
  [new Error('Session fail to run with error: CUDNN_STATUS_EXECUTION_FAILED'), 'device'],
  [new Error('Session fail to run with error: INVALID_ARGUMENT: Incompatible shapes'), 'input'],
  [new Error('expected shape [null,32,16]'), 'input'],
])('%s is a fault of the %s', (error, fault) => {
  expect(faultOf(error, 'gpu:0')).toBe(fault);
});

test('an error of the real binding keeps its cause', () => {
  const attributes = [
    { name: 'T', type: backend.binding.TF_ATTR_TYPE, value: backend.binding.TF_FLOAT },
  ];
  const failure = vi.fn<() => unknown>(() =>
    execute('Add', attributes, [tf.ones([2]), tf.ones([3])]),
  );
  expect(failure).toThrow('Invalid TF_Status: 3');
  expect(causeOf(failure.mock.results[0].value)).toMatch(
    /^(Incompatible shapes|required broadcastable)/,
  );
});

test('a full GPU halves the batch of a model, and no row is dropped', async () => {
  onOps((op, attributes, inputs) => {
    if (op === 'Conv2D' && inputs[0].shape[0] > 2) throw FULL;
    return execute(op, attributes, inputs);
  });
  const { ledger, notices } = await modelJob();
  expect(ledger.rows).toMatchObject({ read: 8, kept: 8, skipped: 0 });
  expect(notices.join()).toContain('smaller batches');
});

test('any other fault of the device ends the job, even one that skips bad rows', async () => {
  let convolutions = 0;
  onOps((op, attributes, inputs) => {
    if (op === 'RFFT' || (op === 'Conv2D' && convolutions++ < 3)) throw CUDNN;
    return execute(op, attributes, inputs);
  });
  const failure = {
    name: 'DataError',
    message: expect.stringMatching(/on gpu:0 \(Failed to get convolution.*--device cpu/),
    fixes: [{ change: { device: 'cpu' } }],
  };
  await expect(modelJob()).rejects.toMatchObject(failure);
  const sources = folderOf({ 'a.wav': wav(4000) });
  await expect(
    convert({ sources, output: newOutput(), steps: ['log-mel: audio'], engine: 'tensorflow' }),
  ).rejects.toMatchObject(failure);
});

describe('doctor --full', () => {
  test.each([
    ['the binding', {}, ['gather', 'log-mel', 'normalize', 'model', 'image']],
    ['wasm', { HEMLINE_TENSORFLOW_DIR: folderOf() }, ['log-mel', 'normalize', 'model', 'image']],
  ])('passes on %s, with a time for each check', (_, env, names) => {
    const { status: exit, stdout } = hemline(['doctor', '--full'], env);
    const passed = [...stdout.matchAll(/^ *(\S+) +ok +[\d,]+ ms on /gm)].map(([, name]) => name);
    expect([exit, passed]).toEqual([0, names]);
  });

  test.each([
    ['GatherV2', 'gather'],
    ['ComplexAbs', 'log-mel'],
    ['Sub', 'normalize'],
    ['Conv2D', 'model'],
    ['BatchMatMulV2', 'image'],
  ])('a wrong result of %s fails %s', async (broken, name) => {
    vi.spyOn(backend, 'executeSingleOutput').mockImplementation((op, attributes, inputs) => {
      const result = execute(op, attributes, inputs);
      const isWhole = result.dtype === 'int32';
      return op === broken
        ? tf.tensor(
            result.dataSync().map((value) => (isWhole ? value + 1 : value * 1.01)),
            result.shape,
            result.dtype,
          )
        : result;
    });
    const { checks } = await doctor({ full: true });
    expect(checks.find((check) => check.name === name).problem).toContain('differs');
  });

  test('a GPU is called ok only once it has passed', async () => {
    const health = await doctor({ full: true });
    health.tensorflow.gpu = true;
    const failing = [{ ...health.checks[0], problem: 'It differs.' }];
    const states = [undefined, failing, health.checks].map(
      (checks) => describeHealth({ ...health, checks }).find(([name]) => name === 'GPU')[1],
    );
    expect(states).toEqual(['found', 'failed', 'ok']);
  });

  test('the command exits 1 on a difference', () => {
    const fault = fileOf(
      'fault.cjs',
      `const { prototype } = Object.getPrototypeOf(Float32Array), { set } = prototype;
       prototype.set = function (values, at) { set.call(this, values instanceof Float32Array ? values.map((x) => x + 1) : values, at); };`,
    );
    expect(hemline(['doctor', '--full'], { NODE_OPTIONS: `--require=${fault}` })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('These checks failed'),
    });
  });
});

test.each([
  [undefined, '0'],
  ['1', '1'],
])('with NVIDIA_TF32_OVERRIDE at %s, ops run with %s', async (chosen, inForce) => {
  vi.stubEnv('NVIDIA_TF32_OVERRIDE', chosen);
  const seen = new Set();
  onOps((op, attributes, inputs) => {
    if (op === 'Conv2D') seen.add(process.env.NVIDIA_TF32_OVERRIDE);
    return execute(op, attributes, inputs);
  });
  await modelJob();
  expect([[...seen], process.env.NVIDIA_TF32_OVERRIDE]).toEqual([[inForce], chosen]);
});

test.each([
  ['NVIDIA H100, 9.0', [], true],
  ['NVIDIA H100, 9.0', ['--device', 'cpu'], false],
  ['NVIDIA A100, 8.0', [], false],
])('with %s and %j, a slow start is announced: %s', (card, flags, isAnnounced) => {
  const bin = folderOf();
  writeFileSync(path.join(bin, 'nvidia-smi'), `#!/bin/sh\necho "${card}"`, { mode: 0o755 });
  const { stdout, stderr } = hemline(
    [
      'convert',
      jsonl({ x: [1.5, 2] }),
      '-o',
      newOutput(),
      '--step',
      'normalize: x',
      '--json',
      ...flags,
    ],
    { PATH: bin + path.delimiter + process.env.PATH },
  );
  expect(stderr.includes('can take 30 minutes')).toBe(isAnnounced);
  expect(JSON.parse(stdout).notices.join()).not.toContain('30 minutes');
});

test('on Windows with a GPU, a command starts again until its environment has the settings', () => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  expect(needsNewProcess()).toBe(true);
  for (const [name, value] of Object.entries(jobEnvironment())) vi.stubEnv(name, value);
  expect([needsNewProcess(), process.env.TF_FORCE_GPU_ALLOW_GROWTH]).toEqual([false, 'true']);
});
