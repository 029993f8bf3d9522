// Runs a job's shapes and transforms over the rows that were read, one pass for each.
import { TRAINING_SPLIT } from '../base/conventions.js';
import { quoted } from '../base/wording.js';
import type { Applied, Dataset, OpenDataset } from '../columns/dataset.js';
import { isSelected } from '../columns/names.js';
import { placeOf } from '../columns/origin.js';
import { splitShares, type Config } from '../config/schema.js';
import type { Transform } from '../config/transforms.js';
import type { ShapeSetting } from '../config/values.js';
import { loadTensors, type Tensors } from '../engines/tensors.js';
import { divideRows, SplitDraw } from '../plan/split-draw.js';
import { noticeRounding } from '../sources/schema.js';
import type { Job } from '../system/job.js';
import { audioStep } from './audio/audio.js';
import { logMelStep } from './audio/log-mel.js';
import { runPass, type PassOptions } from './pass.js';
import { columnIn, type Step, type StepContext } from './step.js';
import { modelStep } from './tensors/model.js';
import { normalizeStep } from './tensors/normalize.js';
import { shapeStep } from './tensors/shape.js';
import { unpadStep } from './tensors/unpad.js';
import { findAligned } from './text/aligned.js';
import { tokenizeStep } from './text/tokenize.js';
import { vocabStep } from './text/vocab.js';

const MAKERS: {
  [Own in Transform as Own['kind']]: (settings: Own, context: StepContext) => Step | Promise<Step>;
} = {
  audio: audioStep,
  'log-mel': logMelStep,
  normalize: normalizeStep,
  model: modelStep,
  vocab: vocabStep,
  tokenize: tokenizeStep,
};

interface Planned {
  name: string;
  make: (context: StepContext) => Step | Promise<Step>;
  /** The column's `dtype` setting applies after this step. */
  casts: boolean;
}

function* trainingRows(
  dataset: Dataset,
  name: string,
  config: Config,
): ReturnType<StepContext['training']> {
  const draws = divideRows(dataset.splitRows.get(TRAINING_SPLIT) ?? 0, splitShares(config));
  const draw = new SplitDraw({ seed: config.seed, draws }, dataset);
  for (const batch of dataset.batches()) {
    if (batch.split !== TRAINING_SPLIT) continue;
    const isTraining = new Uint8Array(batch.rows).map((_, row) =>
      Number(draws.length === 0 || draws[draw.next(batch, row)]!.name === TRAINING_SPLIT),
    );
    yield { column: columnIn(batch, name), isTraining };
  }
}

/** Shapes come first, then the stripping of padding, and tokenizers last, since the tags that they spread must be ids by then. */
function planSteps(
  read: Dataset,
  config: Config,
  aligned: StepContext['aligned'],
  job: Job,
  unpadded: Applied['unpadded'],
): Planned[] {
  const isKept = ([name]: [string, unknown]): boolean => isSelected(name, config.columns);
  const chains = new Map([...config.transform].filter(isKept));
  for (const [name, [first]] of new Map(chains)) {
    if (first?.kind !== 'tokenize') continue;
    aligned.set(
      name,
      (first.aligned ?? findAligned(read, name, config)).filter((tags) =>
        isSelected(tags, config.columns),
      ),
    );
    for (const tags of read.columns.filter((info) => aligned.get(name)!.includes(info.name))) {
      if (tags.dtype !== 'string' || chains.has(tags.name)) continue;
      chains.set(tags.name, [{ kind: 'vocab' }]);
      job.notice({
        text: `${quoted(tags.name)} has a string for each word of ${quoted(name)}, so vocab made ids of them.`,
        column: tags.name,
      });
    }
  }
  const shapes = [...config.shape]
    .filter(isKept)
    .map(([name, shape]: [string, ShapeSetting]): Planned => ({
      name,
      make: (context) => shapeStep(shape, context),
      casts: true,
    }));
  const steps = [...chains]
    .toSorted((a, b) => Number(aligned.has(a[0])) - Number(aligned.has(b[0])))
    .flatMap(([name, chain]) =>
      chain.map((settings, at): Planned => ({
        name,
        make: (context) => MAKERS[settings.kind](settings as never, context),
        casts: at === chain.length - 1 && !config.shape.has(name),
      })),
    );
  const unpad: Planned = {
    name: '',
    make: (context) => unpadStep(context, unpadded),
    casts: false,
  };
  return [...shapes, ...(config.unpad || config.unpadBy.size > 0 ? [unpad] : []), ...steps];
}

/** A step that only skips the rows at some places. */
function skipping(known: ReadonlyMap<string, string>): Planned {
  const step: Step = {
    replaces: [],
    apply({ rows, origin }, fail) {
      for (let row = 0; row < rows; row++) {
        const problem = known.get(placeOf(origin, row));
        if (problem !== undefined) fail(row, problem);
      }
      return [];
    },
    finish: () => undefined,
  };
  return { name: '', make: () => step, casts: false };
}

/** `read` stays open, and the caller closes both. */
export async function applyTransforms(
  read: Dataset,
  config: Config,
  job: Job,
  onRows?: PassOptions['onRows'],
): Promise<OpenDataset> {
  const aligned = new Map<string, string[]>();
  const unpadded: Applied['unpadded'] = [];
  const planned = planSteps(read, config, aligned, job, unpadded);
  const skips = new Map<string, string>();
  let loading: Promise<Tensors> | undefined;

  for (let steps = planned; ; steps = [skipping(new Map(skips)), ...planned]) {
    let dataset: OpenDataset = { ...read, close: () => undefined };
    const transform = new Map<string, Transform[]>();
    const shapeDtypes = new Map<string, Dataset['columns'][number]['dtype']>();
    const rates = new Map<string, number>();
    unpadded.length = 0;
    /** How many training rows there were when statistics were first taken of them. */
    let measuredRows: number | undefined;
    for (const [at, { name, make, casts }] of steps.entries()) {
      const before = dataset;
      const context: StepContext = {
        name,
        dataset: before,
        config,
        job,
        aligned,
        rates,
        tensors: () => (loading ??= loadTensors(config, job)),
        training() {
          measuredRows ??= before.splitRows.get(TRAINING_SPLIT);
          return trainingRows(before, name, config);
        },
      };
      let step: Step | undefined;
      try {
        step = await make(context);
        const dtype = casts ? config.dtype.get(name) : undefined;
        dataset = await runPass(step, context, {
          dtype,
          onSkip: (place, problem) => skips.set(place, problem),
          onRows: at === steps.length - 1 ? onRows : undefined,
        });
        const pinned = step.finish();
        const made = dataset.columns.find((info) => info.name === name);
        if (made && dtype) noticeRounding(made, config, job);
        if (pinned) transform.set(name, [...(transform.get(name) ?? []), pinned]);
        else if (made) shapeDtypes.set(name, made.dtype);
      } finally {
        step?.close?.();
        before.close();
      }
    }
    // Which rows a share draws follows from how many there are. If some were skipped after the
    // statistics were taken, those were of another draw, and so all is done again without them.
    if (
      splitShares(config).length === 0 ||
      (measuredRows ?? dataset.splitRows.get(TRAINING_SPLIT)) ===
        dataset.splitRows.get(TRAINING_SPLIT)
    ) {
      const tensors = await loading;
      const ranOn = tensors && {
        backend: tensors.backend ? ('tensorflow' as const) : ('wasm' as const),
        device: tensors.device,
      };
      return { ...dataset, applied: { transform, shapeDtypes, unpadded, tensors: ranOn } };
    }
    dataset.close();
  }
}
