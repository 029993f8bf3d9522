import {
  Cpu,
  FileCode,
  FolderCheck,
  FolderOpen,
  House,
  Monitor,
  Moon,
  Redo2,
  Sun,
  Undo2,
} from 'lucide-react';
import { useLayoutEffect, useState, type ReactNode } from 'react';
import { IconButton } from '../controls/icon-button.js';
import { runCommand } from '../state/commands.js';
import { redo, undo } from '../state/history.js';
import { openResult } from '../state/results.js';
import { attempt, isLocked, setState, useStore } from '../state/store.js';

const THEMES = [
  ['system', Monitor],
  ['light', Sun],
  ['dark', Moon],
] as const;

function ThemeButton(): ReactNode {
  const [index, setIndex] = useState(() =>
    Math.max(
      0,
      THEMES.findIndex(([name]) => name === localStorage.getItem('theme')),
    ),
  );
  const [theme, icon] = THEMES[index]!;
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem('theme', theme);
  }, [theme]);
  return (
    <IconButton
      icon={icon}
      label={`Theme: ${theme}`}
      onClick={() => setIndex((index + 1) % THEMES.length)}
    />
  );
}

function ResultButton(): ReactNode {
  const folder = useStore(({ draft, written }) => draft && written?.folder);
  const locked = useStore(isLocked);
  if (folder === undefined) return null;
  return (
    <button
      type="button"
      title={folder}
      disabled={locked}
      onClick={() => void attempt(() => openResult(folder))}
    >
      <FolderCheck size={14} /> Result
    </button>
  );
}

export function Header(): ReactNode {
  const locked = useStore(isLocked);
  const hasDraft = useStore(({ draft }) => draft !== undefined);
  const canUndo = useStore(({ past }) => past.length > 0);
  const canRedo = useStore(({ future }) => future.length > 0);
  return (
    <header>
      <h1>
        <svg width={20} height={20} viewBox="0 0 20 20" aria-hidden>
          <path d="M1 4h9M1 10h13M1 16h6" />
          <path d="M17 1v18" />
        </svg>
        Hemline
      </h1>
      <IconButton
        icon={House}
        label="Recent files and examples"
        disabled={!hasDraft || locked}
        onClick={() => runCommand('close')}
      />
      <button type="button" disabled={locked} onClick={() => runCommand('open')}>
        <FolderOpen size={14} /> Open
      </button>
      <div className="cluster tight">
        <IconButton icon={Undo2} label="Undo" disabled={!canUndo || locked} onClick={undo} />
        <IconButton icon={Redo2} label="Redo" disabled={!canRedo || locked} onClick={redo} />
      </div>
      <div className="push cluster tight">
        <IconButton
          icon={Cpu}
          label="What works on this machine"
          onClick={() => setState({ dialog: { kind: 'health' } })}
        />
        <ThemeButton />
      </div>
      <ResultButton />
      <button type="button" disabled={!hasDraft} onClick={() => runCommand('export')}>
        <FileCode size={14} /> Export
      </button>
    </header>
  );
}
