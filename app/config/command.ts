// Spells a window's settings as the command that does the same. main/cli/flags.ts is the mirror.
import { shellWord } from '../base/wording.js';
import { toSettings, type Draft } from './draft.js';
import type { PerColumn } from './forms.js';
import { flagName, lengthText, shapeSettings, splitShares, type Settings } from './schema.js';
import { transformText } from './transforms.js';

/** The values of a flag, one for each time that it is given. Undefined where a flag cannot say it. */
type Values = (string | undefined)[];

function nameList(names: readonly string[]): string | undefined {
  if (names.length === 0 || names.some((name) => name.endsWith('\\'))) return undefined;
  return names.map((name) => name.replaceAll(',', '\\,')).join(',');
}

function perColumn<Value>(
  { all, named }: PerColumn<Value>,
  text: (value: Value) => string,
): Values {
  const bare = all === undefined ? [] : [text(all)];
  return [
    ...bare.map((value) => (value.includes('=') ? `=${value}` : value)),
    ...[...named].map(([name, value]) => (name === '' ? undefined : `${name}=${text(value)}`)),
  ];
}

function splitValues(draft: Draft): Values {
  const shares = splitShares(draft).map(([name, share]) => `${name}=${share}`);
  const paths = [...draft.split].flatMap(([name, part]) =>
    typeof part === 'number'
      ? []
      : part.map((path) => (/,[\w-]+=/.test(path) ? undefined : `${name}=${path}`)),
  );
  return [...(shares.length > 0 ? [shares.join(',')] : []), ...paths];
}

function valuesOf(key: keyof Settings, settings: Settings, draft: Draft): Values {
  const value = settings[key];
  switch (key) {
    case 'axes':
    case 'detected':
    case 'valid':
    case 'otherWidths':
    case 'segmentSlots':
    case 'unpadValue':
      return [undefined];
    case 'columns':
    case 'verbatim':
      return [nameList(draft[key]!)];
    case 'dtype':
      return [...draft.dtype].map(([name, dtype]) => `${name}=${dtype}`);
    case 'shape':
      return [...shapeSettings(draft)].map(([name, text]) =>
        `${name}${text}`.includes('=') ? undefined : `${name}=${text}`,
      );
    case 'unpadBy':
      return [...draft.unpadBy].map(([name, rule]) =>
        name === '' || name.includes('=') ? undefined : `${name}=${rule}`,
      );
    case 'transform':
      return [...draft.transform].flatMap(([name, steps]) =>
        steps
          .map(transformText)
          .map((text) =>
            text === undefined || name.includes('=') ? undefined : `${name}=${text}`,
          ),
      );
    case 'length':
      return perColumn(draft.length, lengthText);
    case 'padValue':
      return [...draft.padValue.named.keys()].some((name) => name.includes('='))
        ? [undefined]
        : perColumn(draft.padValue, String);
    case 'group':
      return draft.group!.length === 0 ? ['none'] : draft.group!.map(nameList);
    case 'split':
      return splitValues(draft);
    case 'delimiter':
      return [value === '\t' ? 'tab' : draft.delimiter];
    default:
      if (typeof value === 'boolean') return [value ? 'yes' : 'no'];
      return [[value as string | number | number[]].flat().join(',')];
  }
}

/** The words after `hemline`, or nothing where only a pipeline can hold the settings. Paths must be absolute. */
export function commandWords(draft: Draft): string[] | undefined {
  const { sources: _, output, overwrite, shuffle, unpad, ...settings } = toSettings(draft);
  const flags = (Object.keys(settings) as (keyof Settings)[]).flatMap((key) =>
    valuesOf(key, settings, draft).flatMap((value) => [`--${flagName(key)}`, value]),
  );
  if (!flags.every((word) => word !== undefined)) return undefined;
  if (draft.histogram) return ['plan', '--histogram', ...draft.sources, ...flags];
  return [
    'convert',
    ...draft.sources,
    ...(output === undefined ? [] : ['-o', output]),
    ...flags,
    ...Object.entries({ unpad, shuffle, overwrite }).flatMap(([key, on]) => (on ? `--${key}` : [])),
  ];
}

/** For a POSIX shell. */
export function commandText(draft: Draft): string {
  return ['hemline', ...(commandWords(draft) ?? ['run', 'pipeline.yaml'])].map(shellWord).join(' ');
}
