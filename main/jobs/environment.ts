// The environment that a process must start with, if it is to run TensorFlow.
import { tensorflowDefaults } from '../../app/engines/environment.js';
import { hasNvidiaDriver } from '../../app/engines/gpu.js';
import { libraryEnvironment } from '../../app/engines/preload.js';

/** On Windows an addon does not see changes to `process.env`, so TensorFlow's settings go here. */
export function jobEnvironment(prefix?: string): NodeJS.ProcessEnv {
  return { ...(libraryEnvironment(prefix) ?? process.env), ...tensorflowDefaults() };
}

/** Whether this process lacks something of that environment which it cannot add by itself. */
export function needsNewProcess(prefix?: string): boolean {
  return process.platform === 'win32'
    ? hasNvidiaDriver() && Object.keys(tensorflowDefaults()).length > 0
    : libraryEnvironment(prefix) !== undefined;
}
