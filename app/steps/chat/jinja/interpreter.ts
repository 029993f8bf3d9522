// Hugging Face's Jinja for JavaScript parses and runs the templates. Where it would silently give
// other text than Python's Jinja, and so other ids than transformers, it is corrected here.
import { Environment, Interpreter } from '@huggingface/jinja';
import {
  areEqual,
  isString,
  isUndefined,
  itemsOf,
  jsonText,
  makeBoolean,
  makeInteger,
  makeList,
  makeString,
  strip,
  textOf,
  type Value,
} from './values.js';

/** The fields of the library's syntax nodes that are used here. Each type has only some of them. */
export interface Node {
  type: string;
  value: unknown;
  body: Node[];
  alternate: Node[];
  defaultBlock: Node[];
  args: Node[];
  operator: { value: string };
  key: { value: string };
  computed: boolean;
  negate: boolean;
  left: Node;
  right: Node;
  lhs: Node;
  operand: Node;
  filter: Node;
  test: Node;
  callee: Node;
  object: Node;
  property: Node;
  iterable: Node;
}

const SILENT_STATEMENTS = new Set(['Set', 'Macro', 'Comment']);
const STRIP_METHODS = new Set<unknown>(['strip', 'lstrip', 'rstrip']);
const TEXT_FILTERS = new Set(['upper', 'lower', 'capitalize', 'title', 'replace', 'indent']);
const LIST_FILTERS = new Set(['list', 'selectattr', 'rejectattr', 'map', 'sort']);
const NOTHING = makeString('');

/** A node of a new type around another. The library looks only inside nodes of its own classes. */
function wrap(type: string, operand: Node, fields?: Partial<Node>): Node {
  return Object.assign(Object.create(Object.getPrototypeOf(operand)), { type, operand }, fields);
}

/** A node for a value that has been computed already, so that the library can go on from it. */
function known(value: Value): Node {
  return { type: 'Known', value } as Node;
}

/** Marks each statement, each loop's items and each loop's body, for `PythonInterpreter` to see. */
export function markBlocks(node: Node): Node {
  for (const key of ['body', 'alternate', 'defaultBlock'] as const)
    if (node[key]) node[key] = node[key].map((own) => wrap('Output', markBlocks(own)));
  if (node.type !== 'For') return node;
  const block = wrap('Program', node, { operand: undefined, body: node.body });
  node.body = [wrap('Iteration', block)];
  const { iterable } = node;
  if (iterable.type === 'SelectExpression') iterable.lhs = wrap('Items', iterable.lhs);
  else node.iterable = wrap('Items', iterable);
  return node;
}

const Base = Interpreter as unknown as new () => {
  evaluate(node: Node | undefined, scope: Environment): Value;
};

export class PythonInterpreter extends Base {
  /** The library would lose what a loop's body had printed before one of these statements. */
  #jump?: 'Break' | 'Continue';

  override evaluate(node: Node | undefined, scope: Environment): Value {
    switch (node?.type) {
      case 'Known':
        return node.value as Value;
      case 'Output':
        return this.#jump ? NOTHING : this.#output(node.operand, scope);
      case 'Iteration': {
        // What one pass of a loop sets is gone in the next.
        const text = this.evaluate(node.operand, new Environment(scope));
        if (this.#jump === 'Continue') this.#jump = undefined;
        return text;
      }
      case 'Items':
        return makeList(this.#items(this.evaluate(node.operand, scope)));
      case 'BinaryExpression':
        return this.#binary(node, scope);
      case 'CallExpression':
        return this.#call(node, scope);
      case 'FilterExpression':
        return this.#filter(node, scope);
      case 'TestExpression':
        return this.#test(node, scope);
      default:
        return super.evaluate(node, scope);
    }
  }

  #output(statement: Node, scope: Environment): Value {
    const { type } = statement;
    if (type === 'Break' || type === 'Continue') {
      this.#jump = type;
      return NOTHING;
    }
    const result = this.evaluate(statement, scope);
    if (type === 'For') this.#jump = undefined;
    if (SILENT_STATEMENTS.has(type)) return NOTHING;
    return isString(result) ? result : makeString(textOf(result));
  }

  #items(own: Value): Value[] {
    const items = itemsOf(own);
    if (!items) throw new Error(`${textOf(own)} is no list`);
    return items;
  }

  #binary(node: Node, scope: Environment): Value {
    const operator = node.operator.value;
    if (operator === 'and' || operator === 'or') return super.evaluate(node, scope);
    const [left, right] = [this.evaluate(node.left, scope), this.evaluate(node.right, scope)];
    if (operator === '==' || operator === '!=')
      return makeBoolean(areEqual(left, right) === (operator === '=='));
    if (operator === '+' && isString(left) !== isString(right))
      throw new Error('it adds text to a value that is not text');
    if (operator === '~' || (operator === '+' && isString(left)))
      return makeString(textOf(left) + textOf(right));
    if ((operator === 'in' || operator === 'not in') && !isString(right))
      return makeBoolean(
        this.#items(right).some((item) => areEqual(item, left)) === (operator === 'in'),
      );
    return super.evaluate({ ...node, left: known(left), right: known(right) }, scope);
  }

  #call(node: Node, scope: Environment): Value {
    const { type, computed, object, property } = node.callee;
    if (type !== 'MemberExpression' || computed || !STRIP_METHODS.has(property.value))
      return super.evaluate(node, scope);
    const text = this.evaluate(object, scope);
    if (!isString(text)) throw new Error('it strips a value that is not text');
    const characters = this.evaluate(node.args[0], scope).value ?? undefined;
    return makeString(strip(text.value, property.value as string, characters as string));
  }

  #filter(node: Node, scope: Environment): Value {
    const { callee = node.filter, args = [] } = node.filter as Partial<Node>;
    const name = callee.value as string;
    const operand = this.evaluate(node.operand, scope);
    const first = (): Value => this.evaluate(args[0], scope);
    const byLibrary = (own: Value): Value =>
      super.evaluate({ ...node, operand: known(own) }, scope);
    switch (name) {
      case 'string':
        return makeString(textOf(operand));
      case 'trim':
        return makeString(strip(textOf(operand), 'strip', first().value as string));
      case 'length':
        return makeInteger(
          isString(operand) ? Array.from(operand.value).length : this.#items(operand).length,
        );
      case 'join':
        return makeString(this.#items(operand).map(textOf).join(textOf(first())));
      case 'unique': {
        const isExact = args.some(({ key }) => key?.value === 'case_sensitive');
        const keyOf = (item: Value): string =>
          isExact ? textOf(item) : textOf(item).toLowerCase();
        const items = this.#items(operand);
        return makeList(items.filter((item, at) => items.map(keyOf).indexOf(keyOf(item)) === at));
      }
      case 'items':
        return isUndefined(operand) ? makeList([]) : byLibrary(operand);
      case 'tojson': {
        const options = args.map(({ key, value }) => [
          key.value,
          this.evaluate(value as Node, scope),
        ]);
        return makeString(jsonText(operand, new Map(options as [string, Value][])));
      }
    }
    if ((name === 'select' || name === 'reject') && args[0]?.value === 'in') {
      const others = this.#items(this.evaluate(args[1], scope));
      const isKept = (item: Value): boolean =>
        others.some((other) => areEqual(item, other)) === (name === 'select');
      return makeList(this.#items(operand).filter(isKept));
    }
    if (name === 'map' && args[0]?.type === 'StringLiteral') {
      const filter = { type: 'Identifier', value: args[0].value } as Node;
      const apply = (item: Value): Value =>
        this.#filter({ ...node, filter, operand: known(item) }, scope);
      return makeList(this.#items(operand).map(apply));
    }
    if (LIST_FILTERS.has(name)) return byLibrary(makeList(this.#items(operand)));
    return byLibrary(TEXT_FILTERS.has(name) ? makeString(textOf(operand)) : operand);
  }

  #test(node: Node, scope: Environment): Value {
    const name = node.test.value;
    if (name !== 'iterable' && name !== 'sequence') return super.evaluate(node, scope);
    const operand = this.evaluate(node.operand, scope);
    return makeBoolean((isString(operand) || itemsOf(operand) !== undefined) !== node.negate);
  }
}
