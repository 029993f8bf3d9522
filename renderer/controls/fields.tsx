// The plain controls. Each applies its value at once, or for text on Enter and on leaving it.
import { useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { messageOf } from '../../app/base/errors.js';
import { flagOf, SETTINGS, type SettingKey } from '../../app/config/settings/table.js';
import { plainMessage } from './control-names.js';

/** Either `setting` or `label` must be given. */
interface Labelled {
  /** The setting that it stands for. Its flag is shown as a hint. */
  setting?: SettingKey;
  /** Defaults to the setting's label. */
  label?: string;
}

type Options<Value extends string> = readonly (readonly [value: Value, label: string])[];

function labelOf({ label, setting }: Labelled): string {
  return label ?? SETTINGS[setting!].control!.label;
}

function settingProps(setting?: SettingKey): { title?: string; 'data-setting'?: string } {
  return setting ? { title: flagOf(setting), 'data-setting': setting } : {};
}

function Field({
  label,
  setting,
  id,
  children,
}: Labelled & { id: string; children: ReactNode }): ReactNode {
  return (
    <div className="field" {...settingProps(setting)}>
      <label htmlFor={id}>{labelOf({ label, setting })}</label>
      {children}
    </div>
  );
}

interface TextProps {
  value: string;
  placeholder?: string;
  autoFocus?: boolean;
  /** Keeps uncommitted text when `value` changes. Use it where `value` is loaded asynchronously. */
  keepsTypedText?: boolean;
  /** May throw to reject the text. The field then shows the error's message. */
  onCommit: (text: string) => void;
}

/** The error of a field at the edge of a pane would otherwise be out of sight. */
export function reveal(error: HTMLElement | null): void {
  error?.scrollIntoView({ block: 'nearest' });
}

/** The attributes that name and describe a control. */
export interface Naming {
  id?: string;
  'aria-label'?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: boolean;
}

export function TextInput({
  value,
  placeholder,
  keepsTypedText,
  onCommit,
  ...naming
}: TextProps & Naming): ReactNode {
  const errorId = useId();
  const [edit, setEdit] = useState<{ of: string; text: string; error?: string }>();
  // A change from elsewhere, such as a drag, replaces what was being typed.
  if (edit && edit.of !== value && !keepsTypedText) setEdit(undefined);
  const input = useRef<HTMLInputElement>(null);
  // A new value ends the selection, so what is typed next would be appended and not replace it.
  useLayoutEffect(() => {
    const field = input.current!;
    if (keepsTypedText && field === document.activeElement && field.value === value) field.select();
  }, [value, keepsTypedText]);
  const commit = (): void => {
    if (!edit) return;
    try {
      if (edit.text !== value) onCommit(edit.text);
      setEdit(undefined);
    } catch (error) {
      setEdit({ ...edit, error: messageOf(error) });
    }
  };
  return (
    <>
      <input
        {...naming}
        ref={input}
        type="text"
        autoComplete="off"
        spellCheck={false}
        value={edit?.text ?? value}
        placeholder={placeholder}
        data-typing={edit && ''}
        aria-invalid={edit?.error !== undefined || naming['aria-invalid']}
        aria-describedby={edit?.error ? errorId : naming['aria-describedby']}
        onChange={({ target }) => setEdit({ of: value, text: target.value })}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === 'Enter') commit();
          if (key === 'Escape') setEdit(undefined);
        }}
      />
      {edit?.error && (
        <p id={errorId} ref={reveal} role="alert" className="field-error">
          {plainMessage(edit.error)}
        </p>
      )}
    </>
  );
}

export function TextField({
  label,
  setting,
  children,
  ...input
}: Labelled & TextProps & { children?: ReactNode }): ReactNode {
  const id = useId();
  return (
    <Field label={label} setting={setting} id={id}>
      <div className="field-row">
        <TextInput id={id} {...input} />
        {children}
      </div>
    </Field>
  );
}

interface ChoiceProps<Value extends string> extends Labelled {
  value: Value;
  options: Options<Value>;
  onChange(value: Value): void;
}

export function Select<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  const id = useId();
  return (
    <Field label={props.label} setting={props.setting} id={id}>
      <select
        id={id}
        value={props.value}
        onChange={({ target }) => props.onChange(target.value as Value)}
      >
        {props.options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** Radio buttons in a row. With `bare`, the label is for screen readers only. */
export function Segmented<Value extends string>(
  props: ChoiceProps<Value> & { bare?: boolean },
): ReactNode {
  const name = useId();
  const buttons = (
    <div className="segmented" role="radiogroup" aria-label={labelOf(props)}>
      {props.options.map(([value, label]) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {label}
        </label>
      ))}
    </div>
  );
  if (props.bare) return buttons;
  return (
    <div className="field" {...settingProps(props.setting)}>
      <span aria-hidden>{labelOf(props)}</span>
      {buttons}
    </div>
  );
}

export function Check(
  props: Labelled & { checked: boolean; onChange(checked: boolean): void },
): ReactNode {
  return (
    <label className="check" {...settingProps(props.setting)}>
      <input
        type="checkbox"
        checked={props.checked}
        onChange={({ target }) => props.onChange(target.checked)}
      />
      {labelOf(props)}
    </label>
  );
}

export function Toggle(props: {
  label: string;
  title?: string;
  on: boolean;
  onChange(on: boolean): void;
}): ReactNode {
  return (
    <button
      type="button"
      className="toggle"
      title={props.title}
      aria-pressed={props.on}
      onClick={() => props.onChange(!props.on)}
    >
      {props.label}
    </button>
  );
}

export function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="fold">
      <summary>{title}</summary>
      <div className="fields">{children}</div>
    </details>
  );
}
