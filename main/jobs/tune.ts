// Tunes V8 in a process of Hemline's own. Each flag is set only once it is needed, because Node's
// own modules load more slowly after any flag has changed.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { tuning } from '../../app/system/tuning.js';

export function tuneProcess(): void {
  // Compiling the solver a second time, for speed, takes a core for longer than it usually runs.
  tuning.beforeSolver = () => setFlagsFromString('--wasm-tiering-budget=1000000000');

  let collect: NodeJS.GCFunction | undefined;
  tuning.collectGarbage = (type) => {
    if (!collect) {
      setFlagsFromString('--expose-gc');
      collect = runInNewContext('gc') as NodeJS.GCFunction;
    }
    collect(type === 'minor');
  };
}
