// HTML templates that escape every interpolated value.
class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Html = Markup | string | number | false | undefined | readonly Html[];

export function render(part: Html): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === 'object') return part.map(render).join('');
  return part === false || part === undefined
    ? ''
    : String(part).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function markup(strings: TemplateStringsArray, ...parts: Html[]): Html {
  return new Markup(strings.reduce((text, next, at) => text + render(parts[at - 1]) + next));
}

/** The first cell of each row is its row header. */
export function table(header: readonly string[], rows: readonly (readonly Html[])[]): Html {
  const row = ([name, ...cells]: readonly Html[]): Html =>
    markup`<tr><th scope="row">${name}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`;
  return markup`<table><thead><tr>${header.map((title) => markup`<th scope="col">${title}</th>`)}</tr></thead>\n<tbody>${rows.map(row)}</tbody></table>\n`;
}
