// The control for each kind of field. Whatever it looks like, its value is the field's text.
import { FolderOpen, ListChecks } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { joinItems, nameInExpression, splitItems } from '../../app/config/step-texts.js';
import { isModelName } from '../../app/config/transforms.js';
import type { StepForm } from '../../app/session/api.js';
import { TextInput, type Naming } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { attempt, choosePaths } from '../state/opening.js';
import type { ColumnChoice } from './column-choices.js';

export interface ControlProps extends Pick<
  StepForm['fields'][number],
  'name' | 'control' | 'choices' | 'text'
> {
  /** What the step chose, where the text leaves that to it. */
  placeholder?: string;
  columns: readonly ColumnChoice[];
  naming: Naming;
  onChange: (text: string) => void;
}

const MOST_CHOICES = 500;

function Text({ text, placeholder, naming, onChange }: ControlProps): ReactNode {
  return <TextInput {...naming} value={text} placeholder={placeholder} onCommit={onChange} />;
}

function Options({ columns }: Pick<ControlProps, 'columns'>): ReactNode {
  return columns.slice(0, MOST_CHOICES).map(({ name, type }) => (
    <option key={name} value={name}>
      {type ? `${name} · ${type}` : name}
    </option>
  ));
}

function OneOf(props: ControlProps): ReactNode {
  const { text, choices, placeholder, naming, onChange } = props;
  const offered = choices?.map((name) => ({ name, type: '' })) ?? props.columns;
  if (offered.length === 0 || offered.length > MOST_CHOICES) return <Text {...props} />;
  const isKnown = text === '' || offered.some(({ name }) => name === text);
  return (
    <select {...naming} value={text} onChange={({ target }) => onChange(target.value)}>
      <option value="">{placeholder ? `Not set (${placeholder})` : 'Not set'}</option>
      {!isKnown && <option>{text}</option>}
      <Options columns={offered} />
    </select>
  );
}

/** Ranges and patterns are typed, and single columns are ticked in the order that they are wanted in. */
function SomeColumns(props: ControlProps): ReactNode {
  const { name, text, columns, onChange } = props;
  const [isOpen, setOpen] = useState(false);
  const items = text.startsWith('{') ? [] : splitItems(text);
  const tick = (column: string, isOn: boolean): void =>
    onChange(joinItems(isOn ? [...items, column] : items.filter((own) => own !== column)));
  const label = `Pick the columns of ${name}`;
  return (
    <>
      <Text {...props} />
      <button
        type="button"
        className="icon"
        aria-label={label}
        title={label}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <ListChecks size={15} />
      </button>
      {isOpen && (
        <div className="column-picks" role="group" aria-label={`The columns of ${name}`}>
          {columns.slice(0, MOST_CHOICES).map((column) => (
            <label key={column.name} className="check" title={column.type}>
              <input
                type="checkbox"
                checked={items.includes(column.name)}
                onChange={({ target }) => tick(column.name, target.checked)}
              />
              <span className="name">{column.name}</span>
            </label>
          ))}
        </div>
      )}
    </>
  );
}

/** A name goes in at the caret as if it had been typed, since the text is seldom whole with it. */
function TextWithNames(props: ControlProps): ReactNode {
  const insert = (menu: HTMLSelectElement): void => {
    const name = props.control === 'template' ? `{${menu.value}}` : nameInExpression(menu.value);
    menu.parentElement!.querySelector('input')!.focus();
    document.execCommand('insertText', false, name);
  };
  const label = `Insert a column in ${props.name}`;
  return (
    <>
      <Text {...props} />
      <select
        className="insert"
        aria-label={label}
        title={label}
        value=""
        onChange={({ target }) => insert(target)}
      >
        <option value="" hidden />
        <Options columns={props.columns} />
      </select>
    </>
  );
}

function Path(props: ControlProps): ReactNode {
  const browse = async (): Promise<void> => {
    const [path] = await choosePaths('files');
    if (path !== undefined) props.onChange(isModelName(path) ? `./${path}` : path);
  };
  return (
    <>
      <Text {...props} />
      <IconButton
        icon={FolderOpen}
        label={`Browse for ${props.name}`}
        onClick={() => void attempt(browse)}
      />
    </>
  );
}

const CONTROLS: Record<ControlProps['control'], (props: ControlProps) => ReactNode> = {
  text: Text,
  choice: OneOf,
  column: OneOf,
  columns: SomeColumns,
  expression: TextWithNames,
  template: TextWithNames,
  path: Path,
};

export function FieldControl(props: ControlProps): ReactNode {
  const Control = CONTROLS[props.control];
  return (
    <div className="field-row">
      <Control {...props} />
    </div>
  );
}
