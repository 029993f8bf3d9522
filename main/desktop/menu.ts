import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '../../app/session/api.js';
import { chooseLibrary } from './library-dialog.js';

export function setMenu(onCommand: (command: MenuCommand) => void): void {
  const mac = process.platform === 'darwin';
  const item = (label: string, id: MenuCommand, keys: string): MenuItemConstructorOptions => ({
    label,
    id,
    accelerator: `CmdOrCtrl+${keys}`,
    click: () => onCommand(id),
  });
  const line = { type: 'separator' } as const;
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(mac ? [{ role: 'appMenu' } as const] : []),
      {
        label: '&File',
        submenu: [
          item('&Open Files…', 'open', 'O'),
          item('Open &Folder…', 'open-folder', 'Shift+O'),
          item('&Close Data', 'close', 'Shift+W'),
          line,
          item('&Export Pipeline…', 'export', 'S'),
          item('Con&vert', 'convert', 'Enter'),
          line,
          { label: 'TensorFlow &Library…', id: 'library', click: () => void chooseLibrary() },
          line,
          { role: mac ? 'close' : 'quit' },
        ],
      },
      {
        label: '&Edit',
        submenu: [
          item('&Undo', 'undo', 'Z'),
          item('&Redo', 'redo', 'Shift+Z'),
          line,
          { role: 'cut' },
          { role: 'copy' },
          { role: 'paste' },
          { role: 'selectAll' },
        ],
      },
      {
        label: '&View',
        submenu: [
          { role: 'resetZoom' },
          { role: 'zoomIn' },
          { role: 'zoomOut' },
          line,
          { role: 'togglefullscreen' },
        ],
      },
      { role: 'windowMenu' },
    ]),
  );
}
