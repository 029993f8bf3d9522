import path from 'node:path';
import { onTestFinished } from 'vitest';
import { head, type Converted } from '../../app/index.js';
import type { StepKind } from '../../app/steps/kind.js';
import { STEP_KINDS } from '../../app/steps/list.js';

/** Lists kinds of step until the test ends. */
export function addKinds(...kinds: StepKind[]): void {
  STEP_KINDS.push(...kinds);
  onTestFinished(() => void STEP_KINDS.splice(-kinds.length));
}

/** One column's values in each split of an output, read from that split's shards alone. */
export async function bySplit({ output, shards, plan }: Converted, column: string) {
  const entries = plan.splits.map(async ({ name }) => {
    const sources = shards
      .filter(({ split }) => split === name)
      .map((shard) => path.join(output, shard.name));
    const rows = await head({ sources, rows: 1e7 });
    return [name, rows.map((row) => row.get(column))] as const;
  });
  return Object.fromEntries(await Promise.all(entries));
}
