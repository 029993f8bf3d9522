// In a browser, chooses files on the machine that `hemline serve` runs on.
import { ArrowUp, FileText, Folder, Upload } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { counted, size } from '../../app/base/wording.js';
import { problemOfCall } from '../../app/session/channel.js';
import { TextInput } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { Modal } from '../controls/modal.js';
import { Message } from '../controls/problem-card.js';
import { host } from '../host/connection.js';
import { chosenOriginals } from '../host/upload.js';
import { closeDialog, type Choice } from '../state/store.js';
import { useCall } from '../state/use-call.js';

/** The dialog reopens in the folder that it last showed. */
let lastFolder = '.';

function UploadButton(props: {
  label: string;
  folder?: boolean;
  onChoose(choice: Choice): void;
}): ReactNode {
  const { label, folder } = props;
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current!.click()}>
        <Upload size={14} /> {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(folder && { webkitdirectory: '' })}
        onChange={({ target }) => props.onChoose({ upload: chosenOriginals(target.files!) })}
      />
    </>
  );
}

export function BrowseDialog(props: {
  what: 'sources' | 'files' | 'folder';
  onChoose: (choice: Choice) => void;
}): ReactNode {
  const { what } = props;
  const [folder, setFolder] = useState(lastFolder);
  const [ticked, setTicked] = useState<string[]>([]);
  /** A path that names nothing stays in its field, to be corrected. */
  const [mistake, setMistake] = useState<{ typed?: string; message: string }>();
  const list = useRef<HTMLUListElement>(null);
  const { output, problem, pending } = useCall('browse', { folder });
  const enter = (path: string): void => {
    setFolder((lastFolder = path));
    setMistake(undefined);
    list.current!.focus();
  };
  const choose = (paths: string[], typed?: string): void =>
    void host
      .call('locate', { paths })
      .then(props.onChoose, (error) =>
        setMistake({ typed, message: problemOfCall(error).message }),
      );
  /** What is typed is a folder to look into, or else a file or a glob to open. */
  const go = (path: string): void =>
    void host.call('browse', { folder: path }).then(
      () => enter(path),
      () => (what === 'folder' ? setFolder(path) : choose([path], path)),
    );
  const entries = output?.entries.filter(({ isFolder }) => isFolder || what !== 'folder') ?? [];
  return (
    <Modal
      title={what === 'folder' ? 'Choose a folder on the server' : 'Open files on the server'}
      onClose={closeDialog}
    >
      <div className="field-row">
        <IconButton
          icon={ArrowUp}
          label="Up one folder"
          disabled={output?.parent === undefined}
          onClick={() => enter(output!.parent!)}
        />
        <TextInput
          aria-label="Path"
          value={mistake?.typed ?? output?.folder ?? folder}
          keepsTypedText
          onCommit={go}
        />
      </div>
      {mistake && (
        <p role="alert" className="lost-text">
          <Message text={mistake.message} />
        </p>
      )}
      <ul
        ref={list}
        className="entries listing"
        aria-label="Entries"
        aria-busy={pending}
        tabIndex={0}
      >
        {problem && (
          <li className="lost-text note">
            <Message text={problem.message} />
          </li>
        )}
        {output && entries.length === 0 && (
          <li className="muted note">There is nothing to choose in here.</li>
        )}
        {entries.map(({ name, path, isFolder, sizeBytes }) => (
          <li key={path}>
            {what !== 'folder' && (
              <input
                type="checkbox"
                aria-label={`Select ${name}`}
                checked={ticked.includes(path)}
                onChange={({ target }) =>
                  setTicked(
                    target.checked ? [...ticked, path] : ticked.filter((other) => other !== path),
                  )
                }
              />
            )}
            <button
              type="button"
              onClick={() => (isFolder ? enter(path) : choose([...new Set([...ticked, path])]))}
            >
              {isFolder ? <Folder size={14} /> : <FileText size={14} />}
              <span className="name">{name}</span>
              {sizeBytes !== undefined && <span className="muted push">{size(sizeBytes)}</span>}
            </button>
          </li>
        ))}
        {!!output?.more && (
          <li className="muted note">
            {counted(output.more, 'more item')}. Type a path or a glob above.
          </li>
        )}
      </ul>
      <div className="cluster">
        {what !== 'folder' && (
          <>
            <UploadButton label="Upload files…" onChoose={props.onChoose} />
            <UploadButton label="Upload a folder…" folder onChoose={props.onChoose} />
          </>
        )}
        <button
          type="button"
          className="primary push"
          disabled={!output}
          onClick={() =>
            what === 'folder'
              ? props.onChoose([output!.folder])
              : choose(ticked.length > 0 ? ticked : [output!.folder])
          }
        >
          {ticked.length > 0
            ? `Open ${counted(ticked.length, 'item')}`
            : what === 'folder'
              ? 'Choose this folder'
              : 'Open this folder'}
        </button>
      </div>
    </Modal>
  );
}
