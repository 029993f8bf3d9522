// In a browser, chooses files on the machine that `hemline serve` runs on.
import { ArrowUp, FileText, Folder, Upload } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { counted, size } from '../../app/base/wording.js';
import { TextInput } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { Modal } from '../controls/modal.js';
import { Message } from '../controls/problem-card.js';
import { host } from '../host/connection.js';
import { namedFiles } from '../host/upload.js';
import { openFiles } from '../state/opening.js';
import { closeDialog } from '../state/store.js';
import { useCall } from '../state/use-call.js';

/** The dialog reopens in the folder that it last showed. */
let lastFolder = '.';

function UploadButton({ label, folder }: { label: string; folder?: boolean }): ReactNode {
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
        onChange={({ target }) => {
          void openFiles(namedFiles(target.files!));
          closeDialog();
        }}
      />
    </>
  );
}

export function BrowseDialog(props: {
  what: 'sources' | 'files' | 'folder';
  onChoose(paths: string[]): void;
}): ReactNode {
  const { what } = props;
  const [folder, setFolder] = useState(lastFolder);
  const [ticked, setTicked] = useState<string[]>([]);
  const list = useRef<HTMLUListElement>(null);
  const { output, problem, pending } = useCall('browse', { folder });
  const enter = (path: string): void => {
    setFolder((lastFolder = path));
    list.current!.focus();
  };
  /** What is typed is a folder to look into, or else a file or a glob to open. */
  const go = (path: string): void =>
    void host.call('browse', { folder: path }).then(
      () => enter(path),
      () => (what === 'folder' ? setFolder(path) : props.onChoose([path])),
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
          value={output?.folder ?? folder}
          keepsTypedText
          onCommit={go}
        />
      </div>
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
              onClick={() =>
                isFolder ? enter(path) : props.onChoose([...new Set([...ticked, path])])
              }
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
        {what === 'sources' && (
          <>
            <UploadButton label="Upload files…" />
            <UploadButton label="Upload a folder…" folder />
          </>
        )}
        <button
          type="button"
          className="primary push"
          disabled={!output}
          onClick={() => props.onChoose(ticked.length > 0 ? ticked : [output!.folder])}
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
