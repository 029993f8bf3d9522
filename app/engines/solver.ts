import { createRequire } from 'node:module';
import type { Strategy } from '../config/schema.js';
import type { Solver } from '../plan/packing/programme.js';

let loading: Promise<Solver> | undefined;

/** HiGHS, which is loaded only for a job that packs. */
export async function solverFor(...strategies: Strategy[]): Promise<Solver | undefined> {
  if (!strategies.includes('pack')) return undefined;
  return (loading ??= (createRequire(import.meta.url)('highs') as () => Promise<Solver>)());
}
