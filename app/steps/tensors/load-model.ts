// A SavedModel or a tfjs model, as one function from a tensor to a tensor.
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type * as Tfjs from '@tensorflow/tfjs';
import { DataError, HemlineError, UsageError } from '../../base/errors.js';
import { listed, quoted } from '../../base/wording.js';
import type { Dtype } from '../../columns/dtype.js';
import type { SettingsOf } from '../../config/transforms.js';
import { causeOf, deviceError, faultOf } from '../../engines/faults.js';
import type { Tensors } from '../../engines/tensors.js';

export interface Model {
  /** The input shape, with the batch axis. Null is any length. Undefined if it is not declared. */
  shape?: (number | null)[];
  input: 'float32' | 'int32' | 'bool';
  takesInt64?: boolean;
  /** The output's real dtype, where tfjs reports another (for int64 and uint8). */
  output?: Dtype;
  run(input: Tfjs.Tensor): Tfjs.Tensor;
  dispose(): void;
}

interface Port {
  dtype: string;
  tfDtype?: string;
  shape?: { getSize(): number }[];
}

interface NodeApi {
  loadSavedModel(
    folder: string,
    tags: string[],
    signature: string,
  ): Promise<{
    signature: { inputs: Record<string, Port>; outputs: Record<string, Port> };
    predict(inputs: Record<string, Tfjs.Tensor>): Record<string, Tfjs.Tensor>;
    dispose(): void;
  }>;
}

function chooseOutput(
  { path: file, output }: SettingsOf<'model'>,
  inputs: number,
  names: readonly string[],
): number {
  if (inputs !== 1)
    throw new UsageError(
      `${file} takes ${inputs} inputs, and a column is one. Export it with one.`,
    );
  const index = output === undefined && names.length === 1 ? 0 : names.indexOf(output ?? '');
  if (index < 0)
    throw new UsageError(
      `${file} has the outputs ${listed(names.map(quoted))}. Name one as the model's output in the pipeline.`,
    );
  return index;
}

function inputDtype(file: string, dtype: string): Model['input'] {
  if (dtype === 'float32' || dtype === 'int32' || dtype === 'bool') return dtype;
  throw new UsageError(
    `${file} takes ${dtype}, which tfjs cannot pass. Export it for numbers, and put vocab or tokenize before it.`,
  );
}

async function loadSaved(settings: SettingsOf<'model'>, { tf, backend }: Tensors): Promise<Model> {
  const { path: folder, signature = 'serving_default' } = settings;
  if (!backend) {
    throw new DataError(
      `${folder} is a SavedModel, which needs the TensorFlow binding, and that does not run here. See \`hemline doctor\`, or convert the model to tfjs's format.`,
    );
  }
  const model = await (tf as unknown as { node: NodeApi }).node.loadSavedModel(
    folder,
    ['serve'],
    signature,
  );
  try {
    const [inputs, outputs] = [
      Object.entries(model.signature.inputs),
      Object.entries(model.signature.outputs),
    ];
    const [outputName, output] =
      outputs[
        chooseOutput(
          settings,
          inputs.length,
          outputs.map(([name]) => name),
        )
      ]!;
    const [inputName, input] = inputs[0]!;
    return {
      shape: input.shape?.length
        ? input.shape.map((axis) => (axis.getSize() < 0 ? null : axis.getSize()))
        : undefined,
      input: inputDtype(folder, input.dtype),
      takesInt64: input.tfDtype === 'DT_INT64',
      output:
        output.tfDtype === 'DT_INT64'
          ? 'int64'
          : output.tfDtype === 'DT_UINT8'
            ? 'uint8'
            : undefined,
      run: (tensor) => model.predict({ [inputName]: tensor })[outputName]!,
      dispose: () => model.dispose(),
    };
  } catch (error) {
    model.dispose();
    throw error;
  }
}

async function loadTfjs(
  settings: SettingsOf<'model'>,
  file: string,
  { tf }: Tensors,
): Promise<Model> {
  const json = JSON.parse(readFileSync(file, 'utf8')) as Tfjs.io.ModelJSON;
  const groups = json.weightsManifest;
  const weights = Buffer.concat(
    groups.flatMap(({ paths }) =>
      paths.map((name) => readFileSync(path.join(path.dirname(file), name))),
    ),
  );
  const artifacts = tf.io.getModelArtifactsForJSONSync(
    json,
    groups.flatMap((group) => group.weights),
    new Uint8Array(weights).buffer,
  );
  const load = json.format === 'graph-model' ? tf.loadGraphModel : tf.loadLayersModel;
  const model = await load(tf.io.fromMemory(artifacts));
  const index = chooseOutput(
    settings,
    model.inputs.length,
    model.outputs.map(({ name }) => name),
  );
  const { shape, dtype } = model.inputs[0]!;
  return {
    shape: shape?.map((length) => (length === null || length < 0 ? null : length)),
    input: inputDtype(file, dtype),
    run: (tensor) =>
      [model.predict(tensor, { batchSize: tensor.shape[0] }) as Tfjs.Tensor | Tfjs.Tensor[]].flat()[
        index
      ]!,
    dispose: () => void model.dispose(),
  };
}

export async function loadModel(settings: SettingsOf<'model'>, tensors: Tensors): Promise<Model> {
  const given = settings.path;
  const json = statSync(given).isDirectory() ? path.join(given, 'model.json') : given;
  const isSaved = existsSync(path.join(given, 'saved_model.pb'));
  if (!isSaved && !(json.endsWith('.json') && existsSync(json))) {
    throw new DataError(
      `${given} is neither a SavedModel's folder nor a tfjs model.json. From Keras, write one with model.export(FOLDER).`,
    );
  }
  try {
    return await (isSaved ? loadSaved(settings, tensors) : loadTfjs(settings, json, tensors));
  } catch (error) {
    if (error instanceof HemlineError) throw error;
    const problem = `${given} did not load (${causeOf(error)}).`;
    // Loading has no rows to blame, so a failure of unknown cause is taken to be the file's.
    if (faultOf(error, 'cpu') !== 'input') throw deviceError(problem, tensors.device);
    throw new DataError(
      `${problem} Export it again or, if a newer TensorFlow made it, link that one with \`hemline link-tensorflow\`.`,
    );
  }
}
