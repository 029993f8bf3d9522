// Some speed can only be had by changing V8's flags, which hold for the whole process. The library
// never does that to its host. Hemline's own processes fill these hooks, in main/jobs/tune.ts.

export interface Tuning {
  /** Called once, before the solver's WebAssembly is compiled. */
  beforeSolver?(): void;
  /** Runs the garbage collector now. */
  collectGarbage?(type: 'minor' | 'major'): void;
}

export const tuning: Tuning = {};
