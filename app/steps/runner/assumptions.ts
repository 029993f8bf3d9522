// What a step does may depend on the steps after it: `vocab` numbers tags from 0 if a tokenizer will
// spread them. Its rows can be used again under any list of steps that gives the same answers.
import { fingerprint } from '../../config/forms.js';
import type { Step } from '../kind.js';

/** Whether a list of steps gives the answer that was given before. */
export type Assumption = (steps: readonly Step[]) => boolean;

export class StepQuestions {
  readonly assumptions: Assumption[] = [];
  readonly #steps: readonly Step[];

  constructor(steps: readonly Step[]) {
    this.#steps = steps;
  }

  /** `question` may be asked again once the rows are gone, so it must depend on the steps alone. */
  ask<Answer>(question: (steps: readonly Step[]) => Answer): Answer {
    const answer = question(this.#steps);
    const given = fingerprint(answer);
    this.assumptions.push((others) => fingerprint(question(others)) === given);
    return answer;
  }
}

/** Equal for equal lists of steps. */
export function stepsKey(steps: readonly Step[]): string {
  return fingerprint(steps.map(({ kind, settings, from }) => [kind.name, settings, from]));
}
