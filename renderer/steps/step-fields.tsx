// The fields of a step's form, with their help and their errors.
import { X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { StepForm } from '../../app/session/api.js';
import { reveal } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { Message } from '../controls/problem-card.js';
import type { ColumnChoice } from './column-choices.js';
import { FieldControl, type ControlProps } from './field-controls.js';
import type { FormState } from './use-step-form.js';

/** Beyond these, a field is folded away unless it is required. */
const FIRST_FIELDS = 5;

function Fault({ text, id }: { text?: string; id?: string }): ReactNode {
  return (
    text !== undefined && (
      <p id={id} ref={reveal} role="alert" className="field-error">
        <Message text={text} />
      </p>
    )
  );
}

function Field({
  help,
  error,
  ...control
}: Omit<ControlProps, 'naming'> & { help: string; error?: string }): ReactNode {
  const id = useId();
  const naming = { id, 'aria-describedby': `${id}-note`, 'aria-invalid': error !== undefined };
  return (
    <div className="step-field">
      <label htmlFor={id}>{control.name}</label>
      <FieldControl {...control} naming={naming} />
      <div id={`${id}-note`}>
        <Fault text={error} />
        <p className="muted">{help}</p>
      </div>
    </div>
  );
}

/** There is always a blank pair at the end, to add one with. */
function Pairs(
  props: FormState & { pairs: NonNullable<StepForm['pairs']>; columns: readonly ColumnChoice[] },
): ReactNode {
  const { pairs, columns } = props;
  const all: typeof pairs.texts = [...(props.edits ?? pairs.texts), ['', '']];
  const set = (next: typeof all): void => props.edit(next.filter((pair) => pair.join('') !== ''));
  const nouns = pairs.keys === 'column' ? ['Column', 'New name'] : ['Name', 'Expression'];
  return all.map((pair, at) => (
    <div key={at} className="step-pair">
      {[pairs.keys, pairs.values].map((control, side) => (
        <FieldControl
          key={side}
          name={`${nouns[side]} ${at + 1}`}
          naming={{ 'aria-label': `${nouns[side]} ${at + 1}` }}
          placeholder={control === 'column' ? undefined : nouns[side]}
          {...{ control, columns }}
          text={pair[side]!}
          onChange={(text) => set(all.with(at, side === 0 ? [text, pair[1]] : [pair[0], text]))}
        />
      ))}
      {at < all.length - 1 && (
        <IconButton
          icon={X}
          label={`Remove pair ${at + 1}`}
          onClick={() => set(all.toSpliced(at, 1))}
        />
      )}
    </div>
  ));
}

interface FieldsProps extends FormState {
  columns?: readonly ColumnChoice[];
  /** The settings that the step chose or learned. */
  chosen?: Map<string, string>;
  /** The fields to show, if not all. */
  only?: readonly string[];
  /** A new form does not complain of what has yet to be filled in. */
  isQuiet?: boolean;
  /** More fields for the fold. */
  children?: ReactNode;
}

export function StepFields(props: FieldsProps): ReactNode {
  const { form, edits, edit, columns = [], only } = props;
  if (!form)
    return (
      props.problem && (
        <>
          <Fault text={props.problem.message} />
          {props.children}
        </>
      )
    );
  const texts = new Map([
    ...form.fields.map(({ name, text }) => [name, text] as const),
    ...(edits ?? []),
  ]);
  // The form's own text is the one that its problem is about, while newer ones are being judged.
  const isUntouched = !form.fields.find(({ name }) => name === form.problem?.field)?.text;
  const problem = props.isQuiet && isUntouched ? undefined : form.problem;
  const fields = form.fields.filter(({ name }) => only?.includes(name) ?? true);
  const first = fields.filter(({ isPinned }) => !isPinned).slice(0, FIRST_FIELDS);
  const isInView = (field: (typeof fields)[number]): boolean =>
    field.isRequired || first.includes(field);
  const fieldOf = ({ name, help, control, choices }: (typeof fields)[number]): ReactNode => (
    <Field
      key={name}
      {...{ name, help, control, choices, columns }}
      text={texts.get(name)!}
      placeholder={texts.get(name) === '' ? props.chosen?.get(name) : undefined}
      error={problem?.field === name ? problem.message : undefined}
      onChange={(text) => edit([...new Map([...(edits ?? []), [name, text]])])}
    />
  );
  const folded = fields.filter((field) => !isInView(field));
  const set = folded.filter(({ name }) => texts.get(name) !== '');
  return (
    <>
      <p className="muted">{form.summary}</p>
      {form.pairs && <Pairs {...props} pairs={form.pairs} columns={columns} />}
      {fields.filter(isInView).map(fieldOf)}
      {(folded.length > 0 || props.children) && (
        <details>
          <summary>More settings{set.length > 0 && ` (${set.length} set)`}</summary>
          {folded.map(fieldOf)}
          {props.children}
        </details>
      )}
      {problem && !fields.some((field) => isInView(field) && field.name === problem.field) && (
        <Fault text={problem.field ? `${problem.field}: ${problem.message}` : problem.message} />
      )}
    </>
  );
}
