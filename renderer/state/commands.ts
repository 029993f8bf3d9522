// The commands of the desktop's menus, which a browser gets by their shortcuts.
import type { MenuCommand } from '../../app/session/api.js';
import { bridge, listen } from '../host/connection.js';
import { convert } from './converting.js';
import { redo, undo } from './history.js';
import { chooseAndOpen, closeData, open } from './opening.js';
import { getState, setState } from './store.js';

const SHORTCUTS: Record<string, MenuCommand> = {
  o: 'open',
  s: 'export',
  enter: 'convert',
  z: 'undo',
  'shift+z': 'redo',
  y: 'redo',
};

/** While a field holds unapplied text, undo and redo act on that text and not on the settings. */
function isTyping(): boolean {
  return document.activeElement?.matches('[data-typing]') ?? false;
}

export function runCommand(command: MenuCommand): void {
  const { draft, dialog } = getState();
  if (isTyping() && (command === 'undo' || command === 'redo')) {
    document.execCommand(command);
    return;
  }
  if (dialog) return;
  if (isTyping()) (document.activeElement as HTMLElement).blur();
  const commands: Record<MenuCommand, () => unknown> = {
    open: () => chooseAndOpen('sources'),
    'open-folder': () => chooseAndOpen('folder'),
    close: closeData,
    export: () => draft && setState({ dialog: { kind: 'export' } }),
    convert,
    undo,
    redo,
  };
  commands[command]();
}

export function listenForCommands(): void {
  listen((event) =>
    'open' in event ? void open({ paths: event.open }) : runCommand(event.command),
  );
  if (bridge) return;
  addEventListener('keydown', (event) => {
    const keys = `${event.shiftKey ? 'shift+' : ''}${event.key.toLowerCase()}`;
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !Object.hasOwn(SHORTCUTS, keys))
      return;
    event.preventDefault();
    runCommand(SHORTCUTS[keys]!);
  });
}
