// Strips the padding that the data already has, from the first axis of some columns.
import * as z from 'zod';
import { auditPadding, probeText } from '../../audit/audit.js';
import { itemsIn, probeOf, type Items, type Probe } from '../../audit/items.js';
import { realSpan, type PaddingRule } from '../../audit/padding-rule.js';
import { UsageError } from '../../base/errors.js';
import { counted, quoted } from '../../base/wording.js';
import type { Column } from '../../columns/batch.js';
import { isSelected } from '../../columns/names.js';
import { isNullRow, takeRows } from '../../columns/rows.js';
import type { Ranges } from '../../columns/take.js';
import { leaveOut } from '../../config/advice.js';
import type { Unpadded } from '../../folder/manifest.js';
import { toPadValue } from '../../plan/pad-values.js';
import { scalarOf } from '../../values/cast.js';
import type { StepContext } from '../context.js';
import { defineStep, type Operation } from '../kind.js';

/** The given rules and, with `unpad`, those that an audit finds for the other columns. */
async function chooseRules({ allRows, config, job }: StepContext): Promise<Map<string, string>> {
  const audits = config.unpad ? auditPadding(await allRows(), job) : [];
  const found = audits.flatMap(({ name, padding }): [string, string][] =>
    padding ? [[name, padding.rule]] : [],
  );
  const rules = new Map([...found, ...config.unpadBy]);
  for (const { name, length, leftBehind, reason } of audits)
    if ((length !== null || leftBehind) && !rules.has(name))
      job.notice({
        text: `Nothing was stripped from ${quoted(name)}: ${reason}.${leftBehind ? ' If the two are aligned, give it a rule with --unpad-by.' : ''}`,
        column: name,
      });
  if (config.unpad && rules.size === 0) job.notice('No padding was found.');
  return rules;
}

function parseRule(
  name: string,
  rules: ReadonlyMap<string, string>,
  context: StepContext,
  seen: string[] = [],
): PaddingRule {
  const refusal = (problem: string): UsageError =>
    new UsageError(`unpad-by: ${problem}`, {
      fixes: [{ label: 'Leave the padding', change: { unpadBy: undefined } }],
    });
  const { rank, dtype } = context.column(name);
  const rule = rules.get(name);
  if (rank === 0)
    throw refusal(`${quoted(name)} holds single values, not lists. Name a column of lists.`);
  if (rule === undefined || seen.includes(name))
    throw refusal(
      `${quoted(seen[0]!)} is to follow ${quoted(name)}, which has no rule of its own. Give it one.`,
    );
  const [, side, by, argument = ''] = /^(left-)?(\w+):(.*)$/s.exec(rule)!;
  const left = side !== undefined;
  if (by === 'like') return parseRule(argument, rules, context, [...seen, name]);
  if (by === 'value') {
    const value = toPadValue(argument, dtype);
    const probe =
      value === undefined ? undefined : probeOf({ dtype, values: scalarOf(dtype, value) });
    if (probe === undefined)
      throw refusal(
        `${quoted(argument)} is no value of ${quoted(name)}, which is ${dtype}. Give one that is.`,
      );
    return { by, column: name, left, value: probe };
  }
  if (context.column(argument).rank !== (by === 'mask' ? 1 : 0))
    throw refusal(
      `${quoted(argument)} is not ${by === 'mask' ? 'a list of 0 and 1' : 'one number'} in each row. Name another column.`,
    );
  return by === 'mask' ? { by, column: argument } : { by: 'length', column: argument, left };
}

/** `ranges` are of the items on the first axis, and there is one for each row. */
function keepItems(column: Column, ranges: Ranges): Column {
  const [first, ...below] = column.levels;
  const inner = takeRows({ ...column, levels: below, shapes: undefined }, ranges);
  const offsets = new Int32Array(ranges.length + 1);
  const shapes = column.shapes?.slice();
  for (const [row, [start, end]] of ranges.entries()) {
    offsets[row + 1] = offsets[row]! + end - start;
    if (shapes && !isNullRow(column, row)) shapes[row * column.levels.length] = end - start;
  }
  return { ...inner, levels: [{ offsets, valid: first!.valid }, ...inner.levels], shapes };
}

class Stripped {
  cells = 0;
  /** The first value that was stripped, and how many differed from it. */
  value: Probe;
  others = 0;

  add(items: Items, row: number, from: number, to: number): void {
    for (let cell = items.cellOf(row, from), end = items.cellOf(row, to); cell < end; cell++) {
      if (this.cells++ === 0) this.value = items.valueAt(cell);
      else if (!Object.is(items.valueAt(cell), this.value)) this.others++;
    }
  }
}

interface UnpadSettings {
  /** Set after the step has run: what was stripped from each column. */
  unpadded?: Unpadded[];
}

async function prepareUnpad(
  _: UnpadSettings,
  context: StepContext,
): Promise<Operation<UnpadSettings, 'map'>> {
  const { config, job } = context;
  const rules = await chooseRules(context);
  const columns = [...rules.keys()]
    .filter((name) => isSelected(name, config.columns))
    .map((name) => ({ name, parsed: parseRule(name, rules, context), stripped: new Stripped() }));
  const traits = new Map<string, { padValue: number }>();
  return {
    traits,
    map(batch, fail) {
      const itemsOf = itemsIn(batch.columns);
      return columns.map(({ name, parsed, stripped }) => {
        const items = itemsOf(name);
        const [info, only] = [context.column(name), config.unpadValue.get(name)];
        /** Whether the items hold only the column's `unpad-value`. True if it has none. */
        const arePadding = (row: number, from: number, to: number): boolean => {
          const value = from < to ? items.valueAt(items.cellOf(row, from)) : undefined;
          return (
            only === undefined ||
            from === to ||
            (probeText(info, value) === only && items.holdOnly(row, from, to, value))
          );
        };
        const ranges = Array.from({ length: batch.rows }, (__, row): Ranges[number] => {
          const length = items.length(row);
          const span = length > 0 ? realSpan(parsed, itemsOf(parsed.column), row, length) : [0, 0];
          if (!span)
            fail(
              row,
              `${quoted(parsed.column)} does not mark one run of real items at an end of ${quoted(name)}, which has ${counted(length, 'item')}. Correct the row, or --unpad-by.`,
            );
          const [start = 0, end = length] = span ?? [];
          if (arePadding(row, 0, start) && arePadding(row, end, length)) {
            stripped.add(items, row, 0, start);
            stripped.add(items, row, end, length);
          } else
            fail(
              row,
              `${quoted(name)} holds other values than ${quoted(only!)} where ${rules.get(name)} says that it has padding. Correct the row, or give it another rule with --unpad-by.`,
            );
          const first = items.column.levels[0]!.offsets[row]!;
          return [first + start, first + end];
        });
        // The stripped value becomes the column's default pad value.
        if (typeof stripped.value === 'number') traits.set(name, { padValue: stripped.value });
        return keepItems(items.column, ranges);
      });
    },
    finish() {
      const unpadded: Unpadded[] = [];
      for (const {
        name,
        stripped: { cells, value, others },
      } of columns) {
        const pinned = rules.get(name)!;
        const text = probeText(context.column(name), value);
        const isOne = cells > 0 && others === 0 && value !== undefined;
        unpadded.push({
          column: name,
          rule: pinned,
          cells,
          value: isOne ? text : config.unpadValue.get(name),
        });
        const what = cells > 0 ? ` of ${quoted(text)}` : '';
        job.notice({
          text: `Stripped ${counted(cells, 'pad cell')}${what} from ${quoted(name)}, by ${pinned}.${others > 0 ? ` ${counted(others, 'cell')} among them held other values.` : ''}`,
          column: name,
        });
      }
      for (const { name, parsed } of columns) {
        if (parsed.by !== 'mask' || parsed.column !== name || columns.length === 1) continue;
        const kept = context.columns.map((info) => info.name);
        job.notice({
          text: `${quoted(name)} now holds only ones, and the loader gives masks of its own. --columns can leave it out.`,
          column: name,
          fixes: leaveOut(
            name,
            kept.filter((other) => isSelected(other, config.columns)),
          ),
        });
      }
      // The rule of an unselected column is recorded too, since a `like:` rule may refer to it.
      for (const [name, rule] of rules)
        if (!isSelected(name, config.columns)) unpadded.push({ column: name, rule, cells: 0 });
      return { unpadded };
    },
  };
}

/** Users cannot list this step under `steps`. The `unpad` and `unpad-by` settings add it. */
export const unpad = defineStep({
  name: 'unpad',
  primitive: 'map',
  summary: 'Strips the padding that the data already has.',
  examples: [],
  settings: z.custom<UnpadSettings>(),
  // Which columns it strips may depend on their values. All keep their names.
  columns: () => undefined,
  prepare: prepareUnpad,
});

/** What an unpad step stripped, given its settings after it has run. */
export function unpaddedBy(settings: unknown): Unpadded[] {
  return (settings as UnpadSettings).unpadded ?? [];
}
