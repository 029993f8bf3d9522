// What Hemline knows of NVIDIA's driver and cards before TensorFlow has started.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

/** The binding's own libtensorflow has compiled kernels only for cards below this compute capability. */
const FIRST_NEWER_CAPABILITY = 9;

export function hasNvidiaDriver(): boolean {
  const windows = path.join(process.env.SystemRoot ?? 'C:/Windows', 'System32/nvcuda.dll');
  return ['/dev/nvidiactl', '/usr/lib/wsl/lib/libcuda.so', windows].some((file) =>
    existsSync(file),
  );
}

/**
 * Says that the start may be slow, if a card here may be newer than libtensorflow. TensorFlow's own
 * warning is among the logs that are turned off, and would not reach the window.
 */
export function slowStartWarning(): string | undefined {
  const query = ['--query-gpu=name,compute_cap', '--format=csv,noheader'];
  const { stdout } = spawnSync('nvidia-smi', query, { encoding: 'utf8', timeout: 10_000 });
  const [, name, capability] =
    [...(stdout ?? '').matchAll(/^(.+), (\d+\.\d+)\s*$/gm)].find(
      (card) => Number(card[2]) >= FIRST_NEWER_CAPABILITY,
    ) ?? [];
  return (
    name &&
    `Starting TensorFlow on the GPU. If libtensorflow is older than the ${name} (compute capability ${capability}), ` +
      'CUDA first compiles its kernels, which can take 30 minutes or more. A newer libtensorflow, or --device cpu, avoids that.'
  );
}
