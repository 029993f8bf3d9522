// Reads a TFDS folder's features.json, which has the dtypes and shapes that its records lack.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { DTYPES, type Dtype } from '../../columns/dtype.js';
import type { Traits } from '../../columns/traits.js';
import { TFDS_FEATURES_FILE, TFDS_LABELS_SUFFIX } from '../../folder/manifest.js';

interface TensorInfo {
  dtype?: string;
  encoding?: string;
  shape?: { dimensions?: (string | number | null)[] };
}

/** As TFDS writes it since 4.5. One of the keys is present. */
interface Feature {
  featuresDict?: { features: Record<string, Feature> };
  sequence?: { feature: Feature; length?: string | number | null };
  tensor?: TensorInfo;
  boundingBox?: TensorInfo;
  audio?: TensorInfo & { lazyDecode?: boolean; sampleRate?: string | number };
  translation?: { languages?: string[]; variableLanguagesPerExample?: boolean };
  classLabel?: object;
  text?: object;
  image?: object;
  video?: object;
}

/** As TFDS wrote it up to 4.4, and for some time after with the newer form as its content. */
interface OlderFeature {
  type: string;
  content: Record<string, unknown>;
}

export interface Leaf {
  name: string;
  dtype: Dtype;
  /** The length of each Sequence feature that encloses the tensor, or null if that varies. */
  sequences: (number | null)[];
  shape: (number | null)[];
  encoding: string;
  traits: Traits;
}

function upgraded(feature: Feature | OlderFeature): Feature {
  if (!('content' in feature)) return feature;
  const { content } = feature;
  const kind = feature.type.split('.').at(-1)!;
  const tensor = {
    ...content,
    shape: Array.isArray(content.shape) ? { dimensions: content.shape } : content.shape,
  } as TensorInfo;
  const byKind: Record<string, object> = {
    FeaturesDict: { featuresDict: 'proto_cls' in feature ? content : { features: content } },
    Sequence: { sequence: content },
    Dataset: { sequence: content },
    Tensor: { tensor },
    Scalar: { tensor },
    BBoxFeature: { boundingBox: {} },
    Audio: { audio: { sampleRate: content.sample_rate, ...tensor } },
    Translation: { translation: content },
    TranslationVariableLanguages: { translation: { variableLanguagesPerExample: true } },
    ClassLabel: { classLabel: {} },
    Text: content.use_encoder
      ? { tensor: { dtype: 'int64', shape: { dimensions: [-1] } } }
      : { text: {} },
    Image: { image: {} },
    Video: { video: {} },
  };
  return byKind[kind] ?? {};
}

/** The same feature in terms of dicts, sequences and tensors. An image stays its file's bytes. */
function simplified(feature: Feature): Feature {
  const { boundingBox, audio, translation, classLabel, text, image, video } = feature;
  const texts = (names: readonly string[]): Feature => ({
    featuresDict: { features: Object.fromEntries(names.map((name) => [name, { text: {} }])) },
  });
  if (video) return { sequence: { feature: { image: {} } } };
  if (translation?.variableLanguagesPerExample)
    return { sequence: { feature: texts(['language', 'translation']) } };
  if (translation) return texts(translation.languages ?? []);
  if (image || audio?.lazyDecode) return { tensor: { dtype: 'bytes' } };
  if (boundingBox) return { tensor: { dtype: 'float32', shape: { dimensions: [4] } } };
  if (classLabel) return { tensor: { dtype: 'int64' } };
  if (text) return { tensor: { dtype: 'string' } };
  return audio ? { tensor: audio } : feature;
}

function lengthOf(given: string | number | null | undefined): number | null {
  return Number(given ?? -1) < 0 ? null : Number(given);
}

function classNamesOf(folder: string, keys: readonly string[]): string[] | undefined {
  const stem = keys.map((key) => key.replaceAll('/', '.')).join('-');
  const file = path.join(folder, stem + TFDS_LABELS_SUFFIX);
  if (!existsSync(file)) return undefined;
  return readFileSync(file, 'utf8')
    .split('\n')
    .map((name) => name.trim())
    .filter(Boolean);
}

/**
 * The tensors in the folder's records. A feature of an unknown kind is omitted here, and read as the
 * records store it. So are the kinds that edition 1 did not know, under that edition.
 */
export function readLeaves(folder: string, edition: number): Leaf[] {
  const leavesOf = (given: Feature, keys: string[], sequences: Leaf['sequences']): Leaf[] => {
    const feature = edition === 1 ? given : upgraded(given);
    const { audio, classLabel, boundingBox, image, video, translation } = feature;
    if (edition === 1 && (boundingBox ?? image ?? video ?? translation)) return [];
    const { featuresDict, sequence, tensor } = simplified(feature);
    if (sequence)
      return leavesOf(sequence.feature, keys, [...sequences, lengthOf(sequence.length)]);
    if (featuresDict)
      return Object.entries(featuresDict.features).flatMap(([key, child]) =>
        leavesOf(child, [...keys, key], sequences),
      );
    const dtype = DTYPES.find((own) => own === tensor?.dtype?.replace(/^(str|object)$/, 'string'));
    if (!tensor || !dtype) return [];
    return [
      {
        name: keys.join('/'),
        dtype,
        sequences,
        shape: (tensor.shape?.dimensions ?? []).map(lengthOf),
        encoding: (tensor.encoding || 'none').toLowerCase(),
        traits: {
          sampleRate: (!audio?.lazyDecode && Number(audio?.sampleRate)) || undefined,
          classNames: classLabel && classNamesOf(folder, keys),
        },
      },
    ];
  };
  const text = readFileSync(path.join(folder, TFDS_FEATURES_FILE), 'utf8');
  return leavesOf(JSON.parse(text) as Feature, [], []);
}
