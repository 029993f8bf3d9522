// What holds of every page, whether or not its code can be run. test_manual.py runs what can.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeProgram } from '../../main/cli/program.js';
import { ROOT } from '../environment.js';

const textOf = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');
const DOCS = readdirSync(path.join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const PAGES = ['README.md', 'CONTRIBUTING.md', ...DOCS];
const FENCED = /^ *```(\w*)\n([^]*?)^ *```/gm;

function anchorsOf(page: string): string[] {
  return [
    ...textOf(page)
      .replace(FENCED, '')
      .matchAll(/^#+ (.*)/gm),
  ].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

/** The lines of a page's shell blocks, and its inline code. */
function commandsOf(page: string): string[] {
  const text = textOf(page);
  const lines = [...text.matchAll(FENCED)]
    .filter(([, language]) => language === 'sh')
    .flatMap(([, , code]) => code.replaceAll('\\\n', ' ').split('\n'));
  const inline = [...text.replace(FENCED, '').matchAll(/`([^`]+)`/g)].map(([, code]) => code);
  return [...lines, ...inline].map((line) => line.replace(/\s#.*/, '').trim());
}

test("the README's table has every page", () => {
  expect(DOCS.filter((page) => !textOf('README.md').includes(`](${page})`))).toEqual([]);
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const links = [
    ...textOf(page)
      .replace(FENCED, '')
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
  ];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    return !existsSync(path.join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(PAGES)('the commands, flags and scripts that %s names exist', (page) => {
  const { commands } = makeProgram({}, () => undefined);
  const { scripts } = JSON.parse(textOf('package.json'));
  const wrong = commandsOf(page).filter((line) => {
    const script = /^npm run (?:-s )?([\w:-]+)/.exec(line)?.[1];
    if (script) return !(script in scripts);
    const [, name, rest] = /^(?:hemline|npm start --) ([a-z][a-z-]*)(?: (.*))?$/s.exec(line) ?? [];
    if (!name) return false;
    const command = commands.find((own) => own.name() === name);
    const known = [
      '--help',
      ...(command?.options ?? []).flatMap(({ short, long }) => [short, long]),
    ];
    const flags = rest?.replace(/"[^"]*"|[|>].*/g, '').match(/(?<!\S)--?[a-z][a-z-]*/g) ?? [];
    return !command || flags.some((flag) => !known.includes(flag));
  });
  expect(wrong).toEqual([]);
});
