// The recipes are parsed from the manual's page, whose code the tests run.
import { useState, type ReactNode } from 'react';
import page from '../../docs/sources.md?raw';
import { Code } from '../controls/code.js';
import { Segmented } from '../controls/fields.js';
import { Message } from '../controls/problem-card.js';

const RECIPES = Array.from(
  page.matchAll(/^### (.+)\n\n((?:.+\n)+)\n```python\n([^]+?)\n```/gm),
  ([, title, text, code]) => ({
    title: title!,
    text: text!,
    code: code!,
  }),
);

export function Recipes(): ReactNode {
  const [chosen, setChosen] = useState(RECIPES[0]!.title);
  const { text, code } = RECIPES.find(({ title }) => title === chosen)!;
  return (
    <section>
      <h2 className="eyebrow">Is it still in Python?</h2>
      <Segmented
        bare
        label="Kind of data"
        value={chosen}
        options={RECIPES.map(({ title }) => [title, title])}
        onChange={setChosen}
      />
      <p className="muted">
        <Message text={text} />
      </p>
      <Code label="recipe" text={code} />
    </section>
  );
}
