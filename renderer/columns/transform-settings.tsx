// One column's shape, stripping and transforms.
import { SlidersHorizontal, X } from 'lucide-react';
import { Fragment, useState, type ReactNode } from 'react';
import { parseConfig } from '../../app/config/schema.js';
import {
  TRANSFORM_KINDS,
  TRANSFORM_SETTINGS,
  transformText,
  type Transform,
} from '../../app/config/transforms.js';
import { shapeSettingText } from '../../app/config/values.js';
import { Select, TextField } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { withShape, withTransforms, withUnpadRule } from '../state/column-edits.js';
import { change } from '../state/history.js';
import { useDraft } from '../state/store.js';
import { StepFields } from '../steps/step-fields.js';
import { useStepForm } from '../steps/use-step-form.js';

type Kind = Transform['kind'];

const HINTS: Record<Kind, string> = {
  audio: '16000,mono',
  'log-mel': 'bands=80,hop=10',
  image: 'longest=256',
  normalize: 'from training rows',
  model: 'folder or model.json',
  vocab: 'from training rows',
  tokenize: 'name or .json',
};

function parseStep(kind: Kind, argument: string): Transform {
  return parseConfig({
    transform: { [kind]: argument ? `${kind}:${argument}` : kind },
  }).transform.get(kind)![0]!;
}

/** A transform has the form of the step of its kind, without the fields that only a step has. */
function TransformForm(props: {
  column: string;
  transform: Pick<Transform, 'kind'>;
  onChange: (next: Transform) => void;
}): ReactNode {
  const { kind, ...given } = props.transform;
  const state = useStepForm({ [kind]: { column: props.column, ...given } }, ({ settings }) => {
    const own = Object.entries(settings as object).filter(([key]) => key !== 'column');
    const transform = { [kind]: { kind, ...Object.fromEntries(own) } as Transform };
    props.onChange(parseConfig({ transform }).transform.get(kind)![0]!);
  });
  return (
    <div className="step-form">
      <StepFields {...state} only={Object.keys(TRANSFORM_SETTINGS[kind])} isQuiet />
    </div>
  );
}

export function TransformSettings({ name }: { name: string }): ReactNode {
  const draft = useDraft();
  /** A transform that the user has chosen but not yet given a path for. */
  const [waiting, setWaiting] = useState<Kind>();
  /** The place of the transform whose form is open. */
  const [open, setOpen] = useState<number>();
  const steps = draft.transform.get(name) ?? [];
  const shape = draft.shape.get(name);
  const set = (next: Transform[]): void => {
    setWaiting(undefined);
    change((now) => withTransforms(now, name, next));
  };
  const add = (kind: Kind): void => {
    if (kind === 'model' || kind === 'tokenize') setWaiting(kind);
    else set([...steps, { kind }]);
  };
  const line = (kind: Kind, at: number): ReactNode => {
    const text = steps[at] ? transformText(steps[at]) : kind;
    return (
      <Fragment key={at}>
        <TextField
          label={kind}
          setting="transform"
          autoFocus={at === steps.length}
          value={text?.slice(kind.length + 1) ?? ''}
          placeholder={text === undefined ? 'as in the pipeline' : HINTS[kind]}
          onCommit={(argument) => set(steps.toSpliced(at, 1, parseStep(kind, argument.trim())))}
        >
          <button
            type="button"
            className="icon"
            aria-label={`Settings of ${kind}`}
            title={`Settings of ${kind}`}
            aria-expanded={open === at}
            onClick={() => setOpen(open === at ? undefined : at)}
          >
            <SlidersHorizontal size={15} />
          </button>
          <IconButton
            icon={X}
            label={`Remove ${kind}`}
            onClick={() => set(steps.toSpliced(at, 1))}
          />
        </TextField>
        {open === at && (
          <TransformForm
            column={name}
            transform={steps[at] ?? { kind }}
            onChange={(next) => set(steps.toSpliced(at, 1, next))}
          />
        )}
      </Fragment>
    );
  };
  return (
    <>
      <TextField
        setting="shape"
        value={shape ? shapeSettingText(shape) : ''}
        placeholder="?x128 or @column"
        onCommit={(text) => {
          const given = text.trim()
            ? parseConfig({ shape: new Map([[name, text.trim()]]) }).shape.get(name)
            : undefined;
          change((now) => withShape(now, name, given));
        }}
      />
      <TextField
        setting="unpadBy"
        value={draft.unpadBy.get(name) ?? ''}
        placeholder="value:0 or mask:column"
        onCommit={(text) => {
          const rule = text
            ? parseConfig({ unpadBy: new Map([[name, text]]) }).unpadBy.get(name)
            : undefined;
          change((now) => withUnpadRule(now, name, rule));
        }}
      />
      {[...steps.map(({ kind }) => kind), ...(waiting ? [waiting] : [])].map(line)}
      <Select<Kind | ''>
        setting="transform"
        value=""
        options={[['', 'Add…'], ...TRANSFORM_KINDS.map((kind) => [kind, kind] as const)]}
        onChange={(kind) => kind && add(kind)}
      />
    </>
  );
}
