// An expression of `derive` as Python, in terms of the functions in step_derive.py. Names and text
// only ever appear in it as literals.
import type { Expression } from '../../steps/expressions/parse.js';
import { literal } from '../../write/python.js';

/** The ranges of the code points that one escape of a regular expression stands for. */
function rangesOf(escape: string): string {
  const spelt = (point: number): string => `\\U${point.toString(16).padStart(8, '0')}`;
  const pattern = new RegExp(escape, 'u');
  let [ranges, first]: [string, number | undefined] = ['', undefined];
  for (let point = 0; point <= 0x110000; point++) {
    if (point < 0x110000 && pattern.test(String.fromCodePoint(point))) first ??= point;
    else if (first !== undefined) {
      ranges += first === point - 1 ? spelt(first) : `${spelt(first)}-${spelt(point - 1)}`;
      first = undefined;
    }
  }
  return ranges;
}

const OUTSIDE_CLASSES: Record<string, string> = {
  $: String.raw`\Z`,
  '.': String.raw`[^\n\r\u2028\u2029]`,
  '[^]': String.raw`[\s\S]`,
  '[]': '(?!)',
  '(?<': '(?P<',
};

/** A JavaScript pattern as Python's `re` takes it under `re.ASCII`. */
function pythonPattern(pattern: string): string {
  const escapes = (text: string, inClass: boolean): string =>
    text.replace(/\\[pPu]\{[^}]*\}|\\k<[^>]*>|\\c.|\\[^]/gu, (escape) => {
      if (escape[1] === 'k') return `(?P=${escape.slice(3, -1)})`;
      if (!/^\\([sSpPc]|u\{)/.test(escape)) return escape;
      return inClass ? rangesOf(escape) : `[${rangesOf(escape)}]`;
    });
  return pattern.replace(
    /\[(?:\\[^]|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\k<[^>]*>|\\c.|\\[^]|\(\?<(?![=!])|[$.]/gu,
    (part) => OUTSIDE_CLASSES[part] ?? escapes(part, part.startsWith('[')),
  );
}

function constantOf(expression: Expression): string {
  return (expression as Extract<Expression, { kind: 'literal' }>).value as string;
}

/** Adds to `sections` the parts of step_derive.py that the result needs. */
export function pythonExpression(expression: Expression, sections: Set<string>): string {
  if (expression.kind === 'column') return `row[${literal(expression.name)}]`;
  if (expression.kind === 'literal') {
    const text = literal(expression.value);
    return expression.isFloat ? `float(${text})` : text;
  }
  const parts = expression.kind === 'list' ? expression.items : expression.inputs;
  const inputs = parts.map((part) => pythonExpression(part, sections));
  if (expression.kind === 'list')
    return `(${inputs
      .map((item) => `${item}, `)
      .join('')
      .trimEnd()})`;
  const [{ name }, [a, b]] = [expression, inputs];
  const call = (function_: string, ...own: unknown[]): string => {
    sections.add(`uses${function_}`);
    return `${function_}(${own.join(', ')})`;
  };
  switch (name) {
    case 'is null':
      return `(${a} is None)`;
    case 'in':
    case 'not in':
      return call('_contains', b, a, literal(name === 'in'));
    case 'min':
    case 'max':
      return call('_extreme', name, ...inputs);
    case 'first':
    case 'last':
      return `(${a} or [None])[${name === 'first' ? 0 : -1}]`;
    case 'lower':
      return `_each(str.lower, ${a})`;
    case 'replace': {
      const by = constantOf(parts[2]!).replace(/\\(\d?)/g, (_, group: string) =>
        group ? `\\g<${group}>` : '\\\\',
      );
      return call('_replace', a, literal(pythonPattern(constantOf(parts[1]!))), literal(by));
    }
    case 'len':
    case 'not':
    case 'diff':
    case 'log1p':
    case 'seconds':
      return call(`_${name}`, a);
    default:
      return `_operate(${a}, ${literal(name)}, ${b})`;
  }
}
