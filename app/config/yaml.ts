import { Document, isScalar, isSeq, parse, parseDocument, visit } from 'yaml';
import { messageOf, UsageError } from '../base/errors.js';
import { findSplitNumber, oneNumberOrTwo } from './number-lists.js';
import type { Settings } from './schema.js';
import { flagName } from './settings/table.js';

export const COMMA_REMEDY = 'Within braces, put quotes around a value that holds a comma';

/** YAML reads [512, 1,024] as three numbers, of which two are not meant. */
function refuseSplitNumbers(text: string, where: string): void {
  if (!findSplitNumber(text)) return;
  visit(parseDocument(text), {
    Seq(_, { items }) {
      const ranges = items.map((item) =>
        isScalar(item) && typeof item.value === 'number' ? item.range : undefined,
      );
      for (const [at, range] of ranges.entries()) {
        const next = ranges[at + 1];
        const digits = range && next && findSplitNumber(text.slice(range[0], next[1]));
        if (digits) throw new UsageError(`${where}: ${oneNumberOrTwo(digits)}.`);
      }
    },
  });
}

/** Mappings become Maps, and integers beyond 2^53 bigints. `where` names the text in errors. */
export function decodeYaml(text: string, where: string): unknown {
  const narrow = (_: unknown, value: unknown): unknown =>
    typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value;
  refuseSplitNumbers(text, where);
  try {
    return parse(text, narrow, { intAsBigInt: true, mapAsMap: true, stringKeys: true });
  } catch (error) {
    const [cause] = messageOf(error).split(':\n');
    const remedy = /reserved character|Nested mappings/.test(cause!)
      ? 'Put quotes around a value that starts with a backtick or holds a colon.'
      : /\{[^}\n]*\([^)\n]*,/.test(text)
        ? `${COMMA_REMEDY}.`
        : 'Correct it.';
    throw new UsageError(`${where} is not YAML: ${cause}. ${remedy}`);
  }
}

/** Reads a pipeline's text. The values are checked later, by parseConfig. */
export function decodeSettings(text: string, where: string): Settings {
  const top = decodeYaml(text, where);
  if (!(top instanceof Map)) {
    throw new UsageError(`${where} is no pipeline: it should map settings to values.`);
  }
  return Object.fromEntries(
    [...(top as Map<string, unknown>)].map(([key, value]) => [
      key.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase()),
      value,
    ]),
  );
}

export function encodeSettings(settings: Settings): string {
  const entries = Object.entries(settings).filter(([, value]) => value !== undefined);
  const document = new Document(new Map(entries.map(([key, value]) => [flagName(key), value])), {
    aliasDuplicateObjects: false,
    // PyYAML follows 1.1, in which a bare `no` is false.
    compat: 'yaml-1.1',
  });
  document.commentBefore = ' Repeat this job with `hemline run`. Paths are relative to this file.';
  visit(document, (_, node) => {
    if (isSeq(node)) node.flow = node.items.every(isScalar);
    // Only the double-quoted style can hold any character in any position.
    if (isScalar(node) && typeof node.value === 'string' && /[^ -~]/.test(node.value)) {
      node.type = 'QUOTE_DOUBLE';
    }
  });
  const text = document.toString({
    flowCollectionPadding: false,
    lineWidth: 100,
    doubleQuotedAsJSON: true,
  });
  // JSON-style quoting leaves these characters unescaped, but YAML 1.1 rejects them or reads them
  // as line breaks.
  return text.replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
