// TensorFlow's packages expect to have the process to themselves. These functions give them what
// they need while they load, and then leave the caller's process as it was.
import { createRequire } from 'node:module';
import path from 'node:path';
import util from 'node:util';

/** Runs `load`, which may set environment variables, and then restores them all. */
export function restoringEnvironment<Result>(load: () => Result): Result {
  const before = { ...process.env };
  try {
    return load();
  } finally {
    for (const name of Object.keys(process.env))
      if (!Object.hasOwn(before, name)) delete process.env[name];
      else if (process.env[name] !== before[name]) process.env[name] = before[name];
  }
}

/** Requires the binding's package, whose addon is at `addon`, with two of its imports replaced. */
export function requireBinding(folder: string, addon: string): unknown {
  const require = createRequire(path.join(folder, 'package.json'));
  const replaced: Record<string, unknown> = {
    // It calls two functions that Node 23 removed.
    util: Object.create(util, {
      isArray: { value: Array.isArray },
      isNullOrUndefined: { value: (value: unknown) => value === null || value === undefined },
    }),
    // It only asks this installer for the addon's path, and the installer's logger changes `process`.
    [require.resolve('@mapbox/node-pre-gyp')]: { find: () => addon },
  };
  const before = Object.keys(replaced).map((name) => [name, require.cache[name]] as const);
  for (const [name, exports] of Object.entries(replaced))
    require.cache[name] = { exports, loaded: true } as NodeJS.Module;
  try {
    return require(folder);
  } finally {
    for (const [name, module] of before)
      if (module) require.cache[name] = module;
      else delete require.cache[name];
  }
}

/**
 * Takes away the handlers that Emscripten adds for uncaught errors, which would end the host
 * although it has handlers of its own. They are known by their code, since the host may add others
 * while `load` waits.
 */
export async function withoutEmscriptenHandlers(load: () => Promise<unknown>): Promise<void> {
  const emitter: NodeJS.EventEmitter = process;
  const handlers = [
    { event: 'uncaughtException', code: /instanceof ExitStatus/ },
    { event: 'unhandledRejection', code: /^function \(reason\) \{ throw reason; \}$/ },
  ].map((handler) => ({ ...handler, before: emitter.listeners(handler.event) }));
  try {
    await load();
  } finally {
    for (const { event, code, before } of handlers)
      for (const listener of emitter.listeners(event))
        if (!before.includes(listener) && code.test(String(listener)))
          emitter.off(event, listener as () => void);
  }
}
