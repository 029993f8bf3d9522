import { Star } from 'lucide-react';
import type { ReactNode } from 'react';
import { grouped, percent, size } from '../../app/base/wording.js';
import { choicesOf } from '../../app/config/settings/table.js';
import type { Strategy } from '../../app/config/values.js';
import { valuesLost } from '../../app/plan/ledger.js';
import { batchShapes } from '../../app/plan/recommend.js';
import { strategyFor } from '../../app/plan/strategies/list.js';
import type { Plan } from '../../app/plan/types.js';
import { compact } from '../chart/plot.js';
import { plainMessage } from '../controls/control-names.js';
import { change } from '../state/history.js';
import { getState, setState, useDraft, useStore } from '../state/store.js';

const NAMES = new Map(choicesOf('strategy'));
const STRATEGIES = [...NAMES.keys()];

interface Figure {
  label: string;
  /** A number is a count. */
  value(plan: Plan, sizeBytes: number): string | number;
  /** The figure is hidden while it is 0 for every strategy. */
  rare?: boolean;
  isLoss?: boolean;
  /**
   * The figure depends on the number of packs, so it gets a `~` while the packing is provisional.
   */
  ofPacks?: boolean;
}

const FIGURES: Figure[] = [
  { label: 'Real values', value: ({ efficiency }) => percent(efficiency), ofPacks: true },
  { label: 'Rows cut', value: ({ ledger }) => ledger.rows.cut, isLoss: true },
  {
    label: 'Rows dropped',
    value: ({ ledger }) => ledger.rows.dropped,
    isLoss: true,
    rare: true,
  },
  { label: 'Values lost', value: ({ ledger }) => valuesLost(ledger), isLoss: true },
  { label: 'Batch shapes', value: (plan) => String(batchShapes(plan) ?? 'any') },
  { label: 'Size, about', value: (_, sizeBytes) => size(sizeBytes) },
];

/** A cell has room for six digits. */
function countInCell(count: number): string {
  return count < 1e6 ? grouped(count) : compact.format(count);
}

/** Sets the strategy. For `bucket`, the chart also switches to the bucketed axis. */
function choose(strategy: Strategy): void {
  change({ strategy });
  const plan = getState().assessment?.outcomes.bucket.plan;
  if (strategyFor({ strategy }).hasBuckets && plan && plan.dimensions.length > 1)
    setState({ focus: plan.dimensions[plan.main!]!.members[0] });
}

export function Comparison(): ReactNode {
  const { strategy: chosen, compression } = useDraft();
  const { outcomes, recommendation } = useStore(({ assessment }) => assessment) ?? {};
  const pending = useStore((state) => state.pending);
  const textOf = (figure: Figure, strategy: Strategy, spell = countInCell): string | undefined => {
    const outcome = outcomes?.[strategy];
    const about = figure.ofPacks && outcome?.plan?.packing?.provisional ? '~' : '';
    const value = outcome?.plan && figure.value(outcome.plan, outcome.sizeBytes);
    return typeof value === 'number' ? spell(value) : value && about + value;
  };
  const figures = FIGURES.filter(
    (figure) =>
      !figure.rare || STRATEGIES.some((strategy) => (textOf(figure, strategy) ?? '0') !== '0'),
  );
  return (
    <>
      <table
        className="comparison"
        aria-label="Strategies"
        aria-busy={pending}
        data-setting="strategy"
      >
        <thead>
          <tr>
            <td />
            {STRATEGIES.map((strategy) => (
              <th key={strategy} scope="col" className={strategy === chosen ? 'chosen' : undefined}>
                <label>
                  <input
                    type="radio"
                    name="strategy"
                    checked={strategy === chosen}
                    onChange={() => choose(strategy)}
                  />
                  {NAMES.get(strategy)}
                  {strategy === recommendation?.strategy && <Star size={11} />}
                </label>
                <div className="meter" aria-hidden>
                  <div style={{ width: percent(outcomes?.[strategy].plan?.efficiency ?? 0) }} />
                </div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {figures.map((figure) => (
            <tr key={figure.label}>
              <th scope="row">{figure.label}</th>
              {STRATEGIES.map((strategy) => {
                const text = textOf(figure, strategy);
                const whole = textOf(figure, strategy, grouped);
                const problem = outcomes?.[strategy].problem;
                const classes = [
                  strategy === chosen && 'chosen',
                  figure.isLoss && text && text !== '0' && 'lost-text',
                ];
                return (
                  <td
                    key={strategy}
                    className={classes.filter(Boolean).join(' ')}
                    title={
                      text?.startsWith('~')
                        ? 'A first estimate, until Pack is chosen'
                        : whole !== text
                          ? whole
                          : problem && plainMessage(problem.message)
                    }
                    onClick={() => choose(strategy)}
                  >
                    {text ?? '–'}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {compression !== 'none' && <p className="muted">Sizes are before compression.</p>}
      {recommendation && (
        <p className="recommendation" aria-busy={pending}>
          <Star size={12} />
          <span>
            <b>{NAMES.get(recommendation.strategy)} is recommended.</b> {recommendation.reason}
          </span>
        </p>
      )}
    </>
  );
}
