import { createRequire } from 'node:module';
import type { Strategy } from '../config/values.js';
import type { Solver } from '../plan/packing/programme.js';
import { strategyFor } from '../plan/strategies/list.js';
import { tuning } from '../system/tuning.js';

let loading: Promise<Solver> | undefined;

/** HiGHS, which is loaded only for a job that packs. */
export async function solverFor(...strategies: Strategy[]): Promise<Solver | undefined> {
  if (!strategies.some((strategy) => strategyFor({ strategy }).packs)) return undefined;
  if (!loading) tuning.beforeSolver?.();
  return (loading ??= (createRequire(import.meta.url)('highs') as () => Promise<Solver>)());
}
