// The calls that the host hands to the job process as they are.
import type { Answers } from '../../app/session/api.js';
import type { Jobs } from '../jobs/jobs.js';

const NAMES = [
  'peek',
  'suggest',
  'release',
  'assess',
  'losses',
  'rows',
  'overviewAt',
  'stepKinds',
  'stepForm',
  'joint',
  'batch',
  'verify',
  'export',
] as const;

type Forwarded = Answers<(typeof NAMES)[number]>;

export function forwardedCalls(jobs: Jobs): Forwarded {
  return Object.fromEntries(NAMES.map((name) => [name, jobs.call.bind(jobs, name)])) as Forwarded;
}
