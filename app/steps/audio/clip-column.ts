// The clips of a column, whether it holds their paths, their files' bytes or their samples.
import { readFile, stat } from 'node:fs/promises';
import { codeOf, UsageError } from '../../base/errors.js';
import { grouped, quoted, shellWord } from '../../base/wording.js';
import { columnIn, type Batch } from '../../columns/batch.js';
import type { Tensor } from '../../columns/builder.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { isFloat, isText } from '../../columns/dtype.js';
import { stepText } from '../../config/step-item.js';
import { inMemory } from '../../media/audio-headers.js';
import { BrokenClip, clipOf, ForeignClip, type Clip } from '../../media/clip.js';
import { ClipDecoder } from '../../media/decode-audio.js';
import { FileBytes } from '../../system/file-bytes.js';
import { inOrder } from '../../system/in-order.js';
import { numbersOf } from '../../values/cast.js';
import { cellReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import { describeUnreadable, fileColumns, fileReader } from '../file-cells.js';
import type { Fail } from '../kind.js';
import { tensorsOf } from '../tensors/row-tensors.js';
import { guessPart, partCutter, type Part } from './clip-part.js';

const RATE_NAMES = ['sampling_rate', 'sample_rate'];
const MOST_CHANNELS = 8;
const FILES_AT_ONCE = 8;
/** A larger file is not read ahead, but a piece at a time while it is decoded. */
const MOST_LOADED_BYTES = 2 ** 22;

/** `label` is for messages. */
export type LabelledClip = Clip & { label: string };

/** A file's bytes, or the path and size of a large one, or else the code of a system error. */
type Loaded = Buffer | { file: string; sizeBytes: number } | string;

export interface ClipColumn {
  /**
   * Yields each row's clip, or undefined for a null or failed row. A clip can be read until the next
   * is asked for.
   */
  read(batch: Batch, fail: Fail): AsyncIterable<LabelledClip | undefined>;
  close(): void;
}

async function loadFile(file: string): Promise<Loaded> {
  try {
    const { size } = await stat(file);
    return size > MOST_LOADED_BYTES ? { file, sizeBytes: size } : await readFile(file);
  } catch (error) {
    return codeOf(error) ?? 'unknown';
  }
}

/** Gives the code of the system's error if the file cannot be opened. */
async function decodeLoaded(loaded: Loaded, decoder: ClipDecoder): Promise<Clip | string> {
  if (typeof loaded === 'string') return loaded;
  if (Buffer.isBuffer(loaded)) return decoder.decode(inMemory(loaded));
  const bytes = await FileBytes.open(loaded.file, loaded.sizeBytes).catch(
    (error: unknown) => codeOf(error) ?? 'unknown',
  );
  return typeof bytes === 'string' ? bytes : decoder.decode(bytes).finally(() => bytes.close());
}

/** A matrix has its channels on the shorter axis. Integers are 16-bit PCM. */
function channelsOf({ shape, values }: Tensor): Float32Array[] {
  const floats = numbersOf(values, 'float32');
  const samples = isFloat(values.dtype) ? floats : floats.map((sample) => sample / 2 ** 15);
  const [rows = 0, columns] = shape;
  if (columns === undefined) return [samples];
  if (Math.min(rows, columns) > MOST_CHANNELS)
    throw new BrokenClip(`is ${rows} by ${columns}, which is no samples by channels`);
  if (columns > MOST_CHANNELS)
    return Array.from({ length: rows || 1 }, (_, channel) =>
      samples.subarray(channel * columns, (channel + 1) * columns),
    );
  return Array.from({ length: columns || 1 }, (_, channel) =>
    new Float32Array(rows).map((__, at) => samples[at * columns + channel]!),
  );
}

/** The sample rate of a column of samples, or the name of the sibling column that holds it. */
function rateOf(
  { columns, leftOut, job }: StepContext,
  samples: ColumnInfo,
  kind: string,
  from?: number,
  assumed?: number,
): number | string {
  const { name } = samples;
  const known = from ?? samples.sampleRate;
  if (known) return known;
  const beside = RATE_NAMES.map((own) => name.slice(0, name.lastIndexOf('/') + 1) + own);
  const column = beside.find((own) => columns.some((info) => info.name === own && info.rank === 0));
  if (column) return column;
  const hidden = beside.find((own) => leftOut.includes(own));
  if (hidden || !assumed) {
    throw new UsageError(
      `${quoted(name)} has no sample rate${hidden ? `, as ${quoted(hidden)} is left out` : ''}. Give it as in ${kind}:from=44100.`,
    );
  }
  job.notice({
    text: `${quoted(name)} has no sample rate, and is taken to be at ${grouped(assumed)} Hz. ${kind}:from=N gives another.`,
    column: name,
  });
  return assumed;
}

/** Warns where the rows seem to name parts of recordings, and the step takes the whole ones. */
function noticeUnusedPart(context: StepContext, column: string, kind: string): void {
  const { job, from, otherSteps } = context;
  const part = guessPart(context);
  const earlierCuts = otherSteps(
    (step) => step.column === column && step.kind === 'audio' && !step.isLater,
  );
  if (!part || earlierCuts.length > 0) return;
  const label = 'Take only those parts';
  const first = stepText({ audio: { column, ...part } });
  const { fix, flag } =
    from === 'steps'
      ? context.changed(label, part)
      : { fix: { label, change: {}, firstSteps: [first] }, flag: `--step ${shellWord(first)}` };
  job.notice({
    text: `${kind} takes each whole recording in ${quoted(column)}, although there is a column ${quoted(part.start!)}. If that says where a row's part starts, use ${flag}.`,
    column,
    fixes: [fix],
  });
}

/** `name` is a column, or a Hugging Face audio struct. */
export function clipColumn(
  context: StepContext,
  name: string,
  kind: string,
  { from, ...part }: Part & { from?: number },
  assumed?: number,
): ClipColumn {
  const { columnsRead, unfit, job } = context;
  const array = columnsRead.find((info) => info.name === `${name}/array` && !info.untyped);
  const holders = array ? [array] : fileColumns(context, name);
  const first = holders[0]!;
  const isSamples = !isText(first.dtype);
  const [low = 0, high = 0] = first.range ?? [];
  if (isSamples ? first.rank < 1 || first.rank > 2 || first.dtype === 'bool' : first.rank > 0)
    throw unfit(first, "paths, audio files' bytes, or lists of samples");
  if (isSamples && !isFloat(first.dtype) && (low < -(2 ** 15) || high >= 2 ** 15))
    throw unfit(first, 'floats or 16-bit integers');
  const rate = isSamples ? rateOf(context, first, kind, from, assumed) : 0;
  if (first.name !== name)
    job.notice({
      text: `The fields of ${quoted(name)} became one column, of its ${kind}.`,
      column: name,
    });
  const cutterFor = partCutter(part, context);
  if (!cutterFor) noticeUnusedPart(context, name, kind);
  const decoder = new ClipDecoder();
  /** The parts of a recording mostly follow each other, so it is read and decoded only once for them. */
  let lastFile: string | undefined;
  let lastLoad: Promise<Loaded> | undefined;
  let lastDecoded: { loaded: Loaded; clip: Promise<Clip | string> } | undefined;
  const load = (file: string): Promise<Loaded> => {
    if (file !== lastFile || !cutterFor) lastLoad = loadFile(file);
    lastFile = file;
    return lastLoad!;
  };
  const decode = (loaded: Loaded): Promise<Clip | string> => {
    if (loaded !== lastDecoded?.loaded)
      lastDecoded = { loaded, clip: decodeLoaded(loaded, decoder) };
    return lastDecoded.clip;
  };

  function* samplesIn(batch: Batch, fail: Fail): Generator<LabelledClip | undefined> {
    const rateAt = typeof rate === 'number' ? () => rate : cellReader(columnIn(batch, rate));
    for (const [row, tensor] of tensorsOf(batch, first.name, fail).entries()) {
      const own = Number(rateAt(row));
      try {
        if (tensor && !(own >= 1)) throw new BrokenClip('has no sample rate');
        yield tensor && { ...clipOf(own, channelsOf(tensor)), label: quoted(name) };
      } catch (error) {
        if (!(error instanceof BrokenClip)) throw error;
        fail(row, `${quoted(name)} ${error.message}. Correct the row.`);
        yield undefined;
      }
    }
  }

  async function* filesIn(batch: Batch, fail: Fail): AsyncGenerator<LabelledClip | undefined> {
    const fileAt = fileReader(batch, holders, name, 'clip');
    const loads = inOrder(Array(batch.rows).keys(), FILES_AT_ONCE, async (row) => {
      const { label, file, bytes } = fileAt(row);
      return { row, label, bytes: file === undefined ? bytes : await load(file) };
    });
    for await (const { row, label, bytes } of loads) {
      let clip: Clip | undefined;
      try {
        const decoded = bytes && (await decode(bytes));
        if (typeof decoded === 'object') clip = decoded;
        else if (decoded) fail(row, `${label} ${describeUnreadable(decoded)}`);
      } catch (error) {
        if (!(error instanceof BrokenClip)) throw error;
        const remedy =
          error instanceof ForeignClip
            ? 'Convert it to WAV'
            : 'Copy it again, or convert it to WAV';
        fail(row, `${label} ${error.message}. ${remedy}.`);
      }
      yield clip && { ...clip, label };
    }
  }

  return {
    async *read(batch, fail) {
      const cut = cutterFor?.(batch, fail);
      let row = -1;
      for await (const clip of (isSamples ? samplesIn : filesIn)(batch, fail)) {
        row++;
        yield cut && clip ? cut(clip, row) : clip;
      }
    },
    close: () => decoder.close(),
  };
}
