// Takes the rows through a list of steps, and does the runner's own work at the right points between
// them: it draws the shares, gives category codes, decodes files, and applies the dtypes.
import { TRAINING_SPLIT } from '../../base/conventions.js';
import { UsageError } from '../../base/errors.js';
import { listed, quoted } from '../../base/wording.js';
import { splitsOf, type Batch, type CategorySetting, type Column } from '../../columns/batch.js';
import type { Dataset } from '../../columns/dataset.js';
import { isFloat } from '../../columns/dtype.js';
import { selectColumns } from '../../columns/names.js';
import { narrow } from '../../columns/narrow.js';
import { HOW_TO_PIN } from '../../columns/part.js';
import { skipsUnevenRows, splitShares, type Config } from '../../config/schema.js';
import { loadTensors, type Tensors } from '../../engines/tensors.js';
import { describeDraw, drawsByKey, withDrawnShares } from '../../plan/split-draw.js';
import { rowsWithNulls } from '../../profile/row-shapes.js';
import type { Job } from '../../system/job.js';
import type { Examples } from '../applied.js';
import { ColumnNames, noSuchColumn } from '../column-names.js';
import { mayDrawBefore, namesAfter, needsSplits } from '../compile.js';
import type { StepContext } from '../context.js';
import type { Division } from '../division.js';
import { changed, labelOf, refusal, unfit } from '../errors.js';
import { columnOfStep, readsStoredRows, type Operation, type Step } from '../kind.js';
import { kindNamed } from '../list.js';
import { withSettings } from '../parse.js';
import { StepQuestions, stepsKey } from './assumptions.js';
import { categoryStage, isCodedOnReading } from './category-stage.js';
import { otherStepsOf } from './other-steps.js';
import { keepOwnRows } from './part-rows.js';
import { castOperation, finalCasts, type Cast } from './result-dtypes.js';
import { stepStage, type StageParts } from './step-stage.js';
import { RowStream } from './stream.js';
import { unevenRowCheck } from './uneven-rows.js';

export interface RunnerHooks extends Pick<StageParts, 'onSkip' | 'onRemove'> {
  /** Hears how many rows the training files had when a step learned from them. */
  onLearn?: (rows: number) => void;
  /** The caller looks at the shapes of images, and never at their pixels. */
  skipsPixels?: boolean;
  /** How much of each spill may stay in memory. */
  memoryBytes?: number;
  /** Given where the job is one of several parts. */
  division?: Division;
}

function* withTrainingFlags(dataset: Dataset): Generator<{ batch: Batch; isTraining: Uint8Array }> {
  const names = [...dataset.splitRows.keys()];
  const training = names.indexOf(TRAINING_SPLIT);
  for (const batch of dataset.batches()) {
    const isTraining = Uint8Array.from(splitsOf(batch, names), (split) =>
      Number(split === training),
    );
    if (isTraining.includes(1)) yield { batch, isTraining };
  }
}

export class Runner {
  readonly rows: RowStream;
  readonly #steps: readonly Step[];
  readonly #config: Config;
  readonly #job: Job;
  readonly #hooks: RunnerHooks;
  readonly #questions: StepQuestions;
  readonly #earlierNotices: number;
  #tensors?: Promise<Tensors>;

  /** `steps` is the whole list, also where `start` has been through the first of them. */
  constructor(
    start: Examples,
    steps: readonly Step[],
    config: Config,
    job: Job,
    hooks: RunnerHooks = {},
  ) {
    this.rows = new RowStream(start, job, hooks.memoryBytes);
    this.#questions = new StepQuestions(steps);
    this.#earlierNotices = job.advice.length;
    this.#steps = steps;
    this.#config = config;
    this.#job = job;
    this.#hooks = hooks;
  }

  /** Adds the steps from `start` to before `end`. */
  async addSteps(start: number, end: number): Promise<void> {
    for (let index = start; index < end; index++) {
      await this.#divideAt(index);
      await this.#addOwnWork(index);
      await this.#addStep(this.#withoutStaleLearning(this.#steps[index]!, index), index);
    }
  }

  /** Adds work that is in no ledger of its own. Without `kept`, the columns keep their names. */
  async addOperation(operation?: Operation<unknown>, kept?: readonly string[]): Promise<void> {
    const names = new ColumnNames(kept ?? this.#columnNames());
    await this.#addStage(undefined, operation, names);
  }

  /** Call it after the last step. */
  async addEnd(): Promise<void> {
    const end = this.#steps.length;
    await this.#divideAt(end);
    await this.#addOwnWork(end);
    for (const { name, undecoded } of this.rows.columnsHere())
      if (undecoded)
        await this.#addImplied(undecoded, { column: name }, { from: 'transform', index: 0 }, end);
    if (this.#config.steps.length > 0)
      await this.#cast(finalCasts(this.rows.columnsHere(), this.#config));
    const check =
      skipsUnevenRows(this.#config) && unevenRowCheck(await this.rows.store(), this.#config);
    if (check) await this.addOperation(check);
  }

  /** Runs all that has been added. The caller closes the result. */
  async store(onRows?: (soFar: () => Dataset) => void): Promise<Examples> {
    const examples = await this.rows.store(onRows);
    const tensors = await this.#tensors;
    // A fix of one step spells out the whole list, so its notice holds for no other list.
    const fixes = this.#job.advice.slice(this.#earlierNotices).flatMap((own) => own.fixes ?? []);
    if (fixes.some(({ change }) => change.steps ?? change.transform)) this.#questions.ask(stepsKey);
    const applied = { ...examples.applied! };
    applied.assumptions = [...(applied.assumptions ?? []), ...this.#questions.assumptions];
    if (tensors)
      applied.tensors = {
        backend: tensors.backend ? 'tensorflow' : 'wasm',
        device: tensors.device,
      };
    return { ...examples, applied };
  }

  #columnNames(): string[] {
    return this.rows.columnsHere().map(({ name }) => name);
  }

  /** What is due where `steps` begin, and where they end. */
  async #addOwnWork(index: number): Promise<void> {
    const { columns, steps } = this.#config;
    const countOf = (...origins: Step['from'][]): number =>
      this.#steps.filter(({ from }) => origins.includes(from)).length;
    // A column may have been read only for a mask, a shape or its category codes.
    const kept = selectColumns(this.rows.columnsHere(), columns).map(({ name }) => name);
    if (index === countOf('shape', 'unpad') && kept.length < this.#columnNames().length)
      await (this.rows.isStored
        ? this.rows.view((stored) => narrow(stored, columns))
        : this.addOperation(undefined, kept));
    if (steps.length > 0 && index === countOf('shape', 'unpad', 'steps'))
      await this.#addCodes(['label', ...this.#settingsOfDraw()]);
  }

  /** Goes on with the part's own rows, if this is the place. A draw by rows' numbers needs them all. */
  async #divideAt(index: number, isPrepared = false): Promise<void> {
    const [config, { cut, part } = {}] = [this.#config, this.#hooks.division];
    if (cut?.index !== index || !!cut.isPrepared !== isPrepared) return;
    if (!drawsByKey(config)) {
      await this.#addCodes(this.#settingsOfDraw());
      await this.rows.view((stored) => withDrawnShares(stored, config));
    }
    await keepOwnRows(this.rows, part!, this.#job);
  }

  /** A part must not choose anything from its own rows, since the others might choose otherwise. */
  #refuseInPart(step: Step, isLearning: boolean): void {
    const choosesAlone = this.rows.stored.part && !step.kind.keyColumns;
    if (this.#hooks.division && (isLearning || choosesAlone))
      throw new UsageError(`${labelOf(step)} has yet to learn from the rows. ${HOW_TO_PIN}`);
  }

  #settingsOfDraw(): CategorySetting[] {
    const isDue = !this.rows.stored.shares && splitShares(this.#config).length > 0;
    return (['stratify', 'keepTogether'] as const).filter(
      (own) => isDue && this.#config[own] !== undefined,
    );
  }

  async #addCodes(settings: CategorySetting[]): Promise<void> {
    const due = settings.filter((own) => !isCodedOnReading(own, this.#config, this.#steps));
    if (due.length > 0)
      await this.rows.add(categoryStage(due, this.#config, this.rows.columnsHere));
  }

  /** The draw needs the number of rows, so they are stored first. */
  async #drawBefore(step: Step, index: number): Promise<void> {
    const config = this.#config;
    const isDue =
      config.steps.length > 0 && splitShares(config).length > 0 && !this.rows.stored.shares;
    if (!isDue || !needsSplits(step)) return;
    if (!this.#questions.ask((steps) => mayDrawBefore(steps, index))) return;
    if (step.from === 'steps') await this.#addCodes(this.#settingsOfDraw());
    await this.rows.view((stored) => withDrawnShares(stored, config));
  }

  /** Says which rows are for training when they reach the step at `index`. */
  #trainingMarkAt(index: number): string {
    const earlier = this.#steps
      .slice(0, index)
      .flatMap(({ kind, settings }) => kind.describeTrainingRows?.(settings) ?? []);
    return [describeDraw(this.#config), ...earlier].join(', ');
  }

  /** What was learned under another split may have been learned from what are now test rows. */
  #withoutStaleLearning(step: Step, index: number): Step {
    const { learned } = step.settings as { learned?: unknown };
    const { name, learns } = step.kind;
    if (!learns || typeof learned !== 'string' || learned === this.#trainingMarkAt(index))
      return step;
    const columns = [...this.#declare(step).namesRead].map(quoted);
    this.#job.notice(
      `The training rows are not those that ${name} learned ${listed(columns)} from, so it learns again.`,
    );
    return withSettings(
      step,
      Object.fromEntries([...learns, 'learned'].map((key) => [key, undefined])),
    );
  }

  #declare(step: Step): ColumnNames {
    const names = new ColumnNames(this.#columnNames(), (problem) => {
      throw refusal(step, this.#config, problem);
    });
    step.kind.columns(names, step.settings);
    return names;
  }

  /** `index` is the place in the list of the step itself, or of the step that implies it. */
  async #addStep(step: Step, index: number): Promise<void> {
    const { kind, from } = step;
    const { namesRead } = this.#declare(step);
    for (const { name, undecoded } of this.rows.columnsHere())
      if (undecoded && undecoded !== kind.decodes && namesRead.has(name) && from !== 'shape')
        await this.#addImplied(undecoded, { column: name }, step, index);
    await this.#drawBefore(step, index);
    if (readsStoredRows(kind)) await this.rows.store();
    const operation = await kind.prepare?.(step.settings, this.#contextOf(step, index, namesRead));
    const names = this.#declare(step);
    try {
      operation?.columns?.(names);
      if (!step.isImplied) await this.#divideAt(index, true);
    } catch (error) {
      operation?.close?.();
      throw error;
    }
    await this.#addStage(step, operation, names);
    await this.#castAfter(step, index);
  }

  #addImplied(
    kind: string,
    settings: object,
    { from, index: place }: Pick<Step, 'from' | 'index'>,
    index: number,
  ): Promise<void> {
    return this.#addStep(
      { kind: kindNamed(kind)!, settings, from, index: place, isImplied: true },
      index,
    );
  }

  #addStage(
    step: Step | undefined,
    operation: Operation<unknown> | undefined,
    names: ColumnNames,
  ): Promise<void> {
    const { stored, columnsHere: input } = this.rows;
    const [config, job, { onSkip, onRemove }] = [this.#config, this.#job, this.#hooks];
    const parts = { step, operation, declared: names.columns, input, stored, config, job };
    return this.rows.add(stepStage({ ...parts, onSkip, onRemove: step && onRemove }));
  }

  /** A column's `dtype` applies right after its `shape` or, without one, after its last transform. */
  async #castAfter(step: Step, index: number): Promise<void> {
    const name = columnOfStep(step);
    const info = this.rows.columnsHere().find((own) => own.name === name);
    const dtype = info && this.#config.dtype.get(info.name);
    if (!dtype || (info.narrowsTo && isFloat(dtype))) return;
    const next = step.isImplied ? index : index + 1;
    const isLastTransform =
      step.from === 'transform' &&
      !this.#questions.ask((steps) => steps.slice(next).some((own) => columnOfStep(own) === name));
    if (this.#config.shape.has(info.name) ? step.from === 'shape' : isLastTransform)
      await this.#cast([[info, dtype]]);
  }

  async #cast(casts: readonly Cast[]): Promise<void> {
    if (casts.length > 0) await this.addOperation(castOperation(casts, this.#config, this.#job));
  }

  #contextOf(step: Step, index: number, namesRead: ReadonlySet<string>): StepContext {
    const { rows } = this;
    const [config, job] = [this.#config, this.#job];
    const columns = rows.columnsHere();
    const byName = new Map(columns.map((info) => [info.name, info]));
    const names = [...byName.keys()];
    let keptNames: string[] | undefined;
    return {
      config,
      job,
      label: labelOf(step),
      from: step.from,
      columns,
      columnsRead: [...namesRead].map((name) => byName.get(name)!),
      leftOut: rows.stored.leftOut,
      otherSteps: (test) =>
        this.#questions.ask((steps) => otherStepsOf(steps, index, step, names).filter(test)),
      isReadLater: (name) =>
        this.#questions.ask((steps) =>
          namesAfter(steps.slice(index + 1), [name]).namesRead.has(name),
        ),
      isShapeEnough: (name) => {
        const after = namesAfter(this.#steps.slice(step.isImplied ? index : index + 1), [name]);
        const isUntouched = after.columns.some(
          (own) => own.name === name && own.source === name && !own.isReshaped,
        );
        const regroups = this.#steps.slice(index).some(({ kind }) => kind.primitive === 'gather');
        return !!this.#hooks.skipsPixels && isUntouched && !regroups && !after.namesRead.has(name);
      },
      column: (name) => {
        const info = rows.columnsHere().find((own) => own.name === name);
        if (!info) throw refusal(step, config, noSuchColumn(name, this.#columnNames()));
        return info;
      },
      trainingMark: this.#trainingMarkAt(index),
      stepsDone: () => rows.stored.applied!.steps.map((own) => ({ ...own, label: labelOf(own) })),
      allRows: () => {
        this.#refuseInPart(step, false);
        return rows.store();
      },
      rowsToDrop: (batch) => {
        if (config.nulls !== 'drop') return undefined;
        const kept = (keptNames ??= this.#questions.ask((steps) => {
          const after = namesAfter(steps.slice(index), names).columns;
          return names.filter((name) => after.some((own) => (own.source ?? own.name) === name));
        }));
        const isKept = ({ name }: Column): boolean => kept.includes(name);
        return rowsWithNulls({ ...batch, columns: batch.columns.filter(isKept) });
      },
      trainingRows: async () => {
        this.#refuseInPart(step, true);
        const stored = await rows.store();
        this.#hooks.onLearn?.(stored.splitRows.get(TRAINING_SPLIT) ?? 0);
        return withTrainingFlags(withDrawnShares(stored, config));
      },
      tensors: () => (this.#tensors ??= loadTensors(config, job)),
      runFirst: (kind, settings) =>
        this.#addImplied(
          kind,
          settings,
          { from: step.from, index: step.from === 'steps' ? step.index : 0 },
          index,
        ),
      refusal: (problem) => refusal(step, config, problem),
      unfit: (column, needs, who) => unfit(step, config, column, needs, who),
      changed: (label, settings) => changed(step, config, label, settings),
    };
  }
}

/** Frees the rows if `work` fails. */
export async function withRunner(
  runner: Runner,
  work: (runner: Runner) => Promise<Examples>,
): Promise<Examples> {
  try {
    return await work(runner);
  } catch (error) {
    await runner.rows.close();
    throw error;
  }
}
