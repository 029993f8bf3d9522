import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import type { Strategy } from '../config/values.js';
import type { Solver } from '../plan/packing/programme.js';
import { strategyFor } from '../plan/strategies/list.js';

let loading: Promise<Solver> | undefined;

/** HiGHS, which is loaded only for a job that packs. */
export async function solverFor(...strategies: Strategy[]): Promise<Solver | undefined> {
  if (!strategies.some((strategy) => strategyFor({ strategy }).packs)) return undefined;
  // Compiling it a second time, for speed, takes a core for longer than most programmes run.
  if (!loading) setFlagsFromString('--wasm-tiering-budget=1000000000');
  return (loading ??= (createRequire(import.meta.url)('highs') as () => Promise<Solver>)());
}
