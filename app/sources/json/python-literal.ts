// Translates a Python literal to JSON, keeping its line numbers, so that the JSON reader and all
// its layouts apply. Nothing is evaluated. The text is latin1, a character for each byte.
import { isUtf8 } from 'node:buffer';

export class NotALiteral extends Error {
  readonly line: number;

  constructor(problem: string, line: number) {
    super(problem);
    this.line = line;
  }
}

const MAX_TOKEN_BYTES = 2 ** 24;
const TOKEN = new RegExp(
  [
    /(?<space>[ \t\r\n]+|#.*)/,
    /(?<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.]))/,
    /(?<mark>[[\](){},:])/,
    /(?<prefix>[ub]?)(?<string>'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*")/,
    /(?<call>(?:(?:np|numpy)\.(?:array|str_|bool_?|u?int\d+|float\d+)|array|list|tensor)\()/,
    /(?<keyword>(?:dtype|shape|device)=(?:\([\d, ]*\)|'[^']*'|[\w.]+))/,
    /(?<word>-?[A-Za-z_][\w.]*(?: *=)?)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
);

// prettier-ignore
const WORDS = new Map([
  ['True', 'true'], ['np.True_', 'true'], ['False', 'false'], ['np.False_', 'false'], ['None', 'null'],
  ['nan', 'NaN'], ['np.nan', 'NaN'], ['inf', 'Infinity'], ['-inf', '-Infinity'],
]);
const JSON_WORDS = new Set(['true', 'false', 'null', 'NaN', 'Infinity', '-Infinity']);
const LETTERS: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  b: '\b',
  f: '\f',
  a: '\x07',
  v: '\v',
};
const CLOSERS: Record<string, string> = { '[': ']', '(': ')', '{': '}' };

function latin1(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function stringJson(body: string, isBytes: boolean): string | undefined {
  if (!/[^ !#-[\]-~]/.test(body)) return `"${body}"`;
  const escape =
    /\\(?:x(\w\w)|(u\w{4}(?:\\u[dD][c-fC-F]\w\w)?)|U(000\w{5}|0010\w{4})|([0-7]{1,3})|(.))/g;
  const bytes = body.replace(
    escape,
    (whole, hex?: string, short?: string, long?: string, octal?: string, letter = '') => {
      const byte = hex ? parseInt(hex, 16) : parseInt(octal ?? '', 8);
      if (byte >= 0) return isBytes ? String.fromCharCode(byte) : latin1(String.fromCharCode(byte));
      const units = short?.split('\\').map((unit) => parseInt(unit.slice(1), 16));
      if (units && !isBytes) return latin1(String.fromCharCode(...units));
      if (long && !isBytes) return latin1(String.fromCodePoint(parseInt(long, 16) || 0xfffd));
      return (
        LETTERS[letter as string] ??
        (/^['"\\/]$/.test(letter as string) ? (letter as string) : whole)
      );
    },
  );
  return isUtf8(Buffer.from(bytes, 'latin1')) ? JSON.stringify(bytes) : undefined;
}

/** A streaming translator. Its input is one literal, or one per line, in pieces of any size. */
export class PythonToJson {
  /** True once the input has used syntax that is Python but not JSON. */
  isPython = false;
  #rest = '';
  #line = 1;
  #started = false;
  /** The stack of open brackets. `array(` and the like have the opener `call`, and emit no JSON. */
  readonly #open: { opener: string; items: number }[] = [];

  /** Returns the JSON for the complete tokens so far. `last` says that no input follows. */
  push(piece: string, last: boolean): string {
    const text = this.#rest + piece;
    const out: string[] = [];
    let at = 0;
    while (at < text.length) {
      TOKEN.lastIndex = at;
      const match = TOKEN.exec(text);
      // The last token of a piece may go on in the next, and a string may be long.
      const mayGoOn = match
        ? text.length - TOKEN.lastIndex < 64
        : text.length - at < 64 || /^[ub]?['"].*$/.test(text.slice(at));
      if (!last && mayGoOn) break;
      if (!match) throw this.#refusal(text.slice(at, at + 20));
      out.push(this.#translate(match[0], match.groups!));
      at = TOKEN.lastIndex;
    }
    this.#rest = text.slice(at);
    if (this.#rest.length > MAX_TOKEN_BYTES)
      throw new NotALiteral(
        'a string here is not closed, or is over the limit of 16 MiB',
        this.#line,
      );
    if (last && this.#open.length > 0)
      throw new NotALiteral('the file ends before its last bracket', this.#line);
    return out.join('');
  }

  #refusal(found: string): NotALiteral {
    const problem = found.startsWith('...')
      ? '"..." stands for values that the printing lost'
      : `${JSON.stringify(found.split('\n')[0])} is no number, string, list, tuple or dict`;
    return new NotALiteral(problem, this.#line);
  }

  /**
   * Prefixes an item with its comma or colon. The input's commas are discarded and regenerated,
   * since NumPy prints none and Python allows a trailing one.
   */
  #item(json: string, isKey = false): string {
    const parent = this.#open.findLast(({ opener }) => opener !== 'call');
    this.#started = true;
    if (!parent) return json;
    const place = parent.items++;
    if (parent.opener !== '{') return place > 0 ? `,${json}` : json;
    if (place % 2 === 1) return `:${json}`;
    return `${place > 0 ? ',' : ''}${isKey ? json : JSON.stringify(json)}`;
  }

  #translate(
    token: string,
    {
      space,
      number,
      mark,
      prefix,
      string,
      call,
      keyword,
      word,
    }: Record<string, string | undefined>,
  ): string {
    if (space !== undefined) {
      const breaks = token.replace(/[^\n]/g, '');
      this.#line += breaks.length;
      return breaks;
    }
    if (number !== undefined)
      return this.#item(
        number
          .replace('+', (plus, at) => (at === 0 ? '' : plus))
          .replace(/^(-?)\./, '$10.')
          .replace(/\.(?!\d)/, '.0'),
      );
    if (string !== undefined) {
      this.isPython ||= prefix !== '' || string.startsWith("'");
      const json = stringJson(string.slice(1, -1), prefix === 'b');
      if (json === undefined) throw new NotALiteral('a string here is not UTF-8 text', this.#line);
      return this.#item(json, true);
    }
    if (mark !== undefined) return this.#mark(mark);
    if (word !== undefined && JSON_WORDS.has(word)) return this.#item(word);
    this.isPython = true;
    if (call !== undefined) this.#open.push({ opener: 'call', items: 0 });
    else if (word !== undefined && WORDS.has(word)) return this.#item(WORDS.get(word)!);
    // Only two other tokens are allowed, and both are skipped: a keyword argument such as
    // `dtype=int32`, and a leading `name =`.
    else if (
      keyword === undefined
        ? this.#started || !token.endsWith('=')
        : this.#open.at(-1)?.opener !== 'call'
    )
      throw this.#refusal(token);
    return '';
  }

  #mark(mark: string): string {
    if (mark === ',' || mark === ':') return '';
    this.isPython ||= mark === '(';
    if (mark in CLOSERS) {
      const json = this.#item(mark === '{' ? mark : '[');
      this.#open.push({ opener: mark, items: 0 });
      return json;
    }
    const { opener = '' } = this.#open.pop() ?? {};
    if ((opener === 'call' ? ')' : CLOSERS[opener]) !== mark)
      throw new NotALiteral(`this ${mark} closes nothing`, this.#line);
    return opener === 'call' ? '' : mark === '}' ? mark : ']';
  }
}

/** Whether a file's first bytes are JSON or a Python literal. Undefined if they are neither. */
export function literalKind(head: string, whole: boolean): 'json' | 'python' | undefined {
  if (!/^\s*(\w+ *= *)?([[({]|(np\.)?array\()/.test(head)) return undefined;
  const translator = new PythonToJson();
  try {
    translator.push(head, whole);
  } catch (error) {
    if (!(error instanceof NotALiteral)) throw error;
    // Prose may start with a bracket, but fails to parse within its first line. If the error comes
    // later, or the start looks like data, this is a literal with an error in it.
    if (error.line === 1 && !/^[^A-Za-z]{24}|^\s*[[({]{2}|^\s*\{\s*['"]|\.\.\.[ ,]+-?\d/.test(head))
      return undefined;
  }
  return translator.isPython || /\d +-?\d/.test(head.slice(0, 40).split('"')[0]!)
    ? 'python'
    : 'json';
}
