// The one window, joined to its host.
import {
  app,
  BrowserWindow,
  dialog,
  ipcMain,
  nativeTheme,
  screen,
  type IpcMainEvent,
} from 'electron';
import type { HostEvent } from '../../app/session/api.js';
import { installedPath } from '../../app/system/installation.js';
import type { Bounds, Memory } from '../host/memory.js';
import { WindowHost, type Connection } from '../host/window-host.js';
import { CONNECT, MESSAGE } from './channels.js';
import { tellWindowIsUp } from './launcher-channel.js';
import { desktopPlatform } from './platform.js';
import { isFromPage, PAGE } from './security.js';

/** A page that crashes more often than this within `CRASH_SPAN_MS` is not loaded again. */
const MOST_RELOADS = 3;
const CRASH_SPAN_MS = 60_000;

export interface MainWindow {
  tell(event: HostEvent): void;
  /** Brings it to the front, and opens the paths in it. */
  open(paths: string[]): void;
}

/** The saved window bounds, or only their size if the position is no longer on a display. */
function placeOf(bounds: Bounds | undefined): Partial<Bounds> {
  if (!bounds) return { width: 1440, height: 900 };
  const { x, y, width, height } = screen.getDisplayMatching(bounds).workArea;
  const across = bounds.x < x + width && bounds.x + bounds.width > x;
  const visible = across && bounds.y >= y && bounds.y < y + height;
  return visible ? bounds : { width: bounds.width, height: bounds.height };
}

async function mayCancel(window: BrowserWindow): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: 'A conversion is running.',
    detail: 'Closing cancels it, and nothing is written.',
    buttons: ['Keep Converting', 'Close'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

export function openWindow(memory: Memory, firstPaths: string[]): MainWindow {
  const window = new BrowserWindow({
    ...placeOf(memory.window?.bounds),
    minWidth: 1024,
    minHeight: 700,
    title: 'Hemline',
    show: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: {
      preload: installedPath('dist/bin/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  const { webContents } = window;
  let waiting: string[] | undefined = firstPaths;
  let page: Connection | undefined;
  const platform = desktopPlatform(window, memory, () => {
    const paths = waiting ?? [];
    waiting = undefined;
    return paths;
  });
  const host = new WindowHost(platform);

  const fromPage =
    (act: (message: string) => void) =>
    (event: IpcMainEvent, message: string): void => {
      if (!window.isDestroyed() && isFromPage(event, webContents)) act(message);
    };
  const connect = (): void => {
    page?.leave();
    page = host.connect((message) => {
      if (!window.isDestroyed()) webContents.send(MESSAGE, message);
    });
    tellWindowIsUp();
  };
  ipcMain.on(CONNECT, fromPage(connect));
  ipcMain.on(
    MESSAGE,
    fromPage((message) => page?.receive(message)),
  );

  async function close(): Promise<void> {
    if (host.isConverting && !(await mayCancel(window))) return;
    memory.window = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
    window.hide();
    await host.close();
    window.destroy();
  }
  // The job process must clear up before the app ends, so the window is destroyed only after that.
  window.on('close', (event) => {
    event.preventDefault();
    void close().catch(() => window.destroy());
  });

  async function giveUp(reason: string): Promise<void> {
    // The data may be what crashes the page, so the next start leaves it one undo away.
    const work = memory.workIn(platform.folder);
    if (work?.draft)
      memory.keepWork(platform.folder, {
        ...work,
        draft: undefined,
        past: [...work.past, work.draft],
      });
    await host.idle();
    await host.close();
    dialog.showErrorBox(
      "Hemline's window keeps crashing",
      `Electron's reason is "${reason}". The command \`hemline serve\` gives the same window in a browser.`,
    );
    app.exit(1);
  }
  let crashTimes: number[] = [];
  webContents.on('render-process-gone', (_, { reason }) => {
    crashTimes = [...crashTimes.filter((time) => Date.now() - time < CRASH_SPAN_MS), Date.now()];
    if (crashTimes.length > MOST_RELOADS) void giveUp(reason);
    else webContents.reload();
  });

  // On Wayland a hidden window may never become `ready-to-show`, so it is shown before its page.
  if (memory.window?.maximized) window.maximize();
  window.show();
  void window.loadURL(PAGE);

  return {
    tell: (event) => page?.tell(event),
    open(paths) {
      if (window.isDestroyed()) return;
      if (window.isMinimized()) window.restore();
      window.show();
      window.focus();
      if (waiting) waiting.push(...paths);
      else if (paths.length > 0) page?.tell({ open: paths });
    },
  };
}
