// Stands in for Electron, whose binary the tests cannot count on. It records what the shell asks
// for, and runs utility processes as children of Node. The type checker holds each part to
// Electron's own types.
import { fork, type ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import type * as Electron from 'electron';

/** Gives a child Electron's `process.parentPort`, and takes away Node's way to its parent. */
const PARENT_PORT = `data:text/javascript,
  const send = process.send.bind(process);
  process.send = undefined;
  process.parentPort = {
    postMessage: (message) => send(message),
    on: (_, listener) => process.on('message', (data) => listener({ data })),
  };`;

export function makeStandIn(home: string, { isFirst = true } = {}) {
  const seen = {
    calls: [] as string[],
    progress: [] as number[],
    children: [] as ChildProcess[],
    utilities: [] as EventEmitter[],
    environments: [] as unknown[],
    windows: [] as BrowserWindow[],
    menu: [] as Electron.MenuItemConstructorOptions[],
    dialogs: [] as object[],
    lockData: undefined as unknown,
    serve: undefined as Parameters<Electron.Protocol['handle']>[1] | undefined,
    checkPermission: undefined as
      Parameters<Electron.Session['setPermissionCheckHandler']>[0] | undefined,
    requestPermission: undefined as
      Parameters<Electron.Session['setPermissionRequestHandler']>[0] | undefined,
  };
  /** What the user does in the next dialog. */
  const user = { paths: [] as string[], button: 0 };
  const note = (call: string) => (): void => void seen.calls.push(call);

  type ContentsPart = 'send' | 'reload' | 'setWindowOpenHandler';
  class WebContents extends EventEmitter implements Pick<Electron.WebContents, ContentsPart> {
    mainFrame = { url: '' } satisfies Partial<Electron.WebFrameMain>;
    onOpen?: Parameters<Electron.WebContents['setWindowOpenHandler']>[0];
    reload = note('reload');
    send(channel: string, ...args: unknown[]): void {
      this.emit('sent', channel, ...args);
    }
    setWindowOpenHandler(handler: NonNullable<WebContents['onOpen']>): void {
      this.onOpen = handler;
    }
  }

  // prettier-ignore
  type WindowPart =
    | 'loadURL' | 'show' | 'hide' | 'focus' | 'restore' | 'maximize' | 'isMaximized' | 'isMinimized'
    | 'getNormalBounds' | 'setProgressBar' | 'close' | 'destroy' | 'isDestroyed';
  class BrowserWindow extends EventEmitter implements Pick<Electron.BrowserWindow, WindowPart> {
    readonly webContents = new WebContents();
    readonly options: Electron.BrowserWindowConstructorOptions;
    bounds: Electron.Rectangle = { x: 40, y: 50, width: 1100, height: 800 };
    state: 'normal' | 'maximized' | 'minimized' | 'destroyed' = 'normal';
    show = note('show');
    hide = note('hide');
    focus = note('focus');

    constructor(options: Electron.BrowserWindowConstructorOptions) {
      super();
      if (!seen.calls.includes('ready')) throw new Error('The app is not ready');
      this.options = options;
      seen.windows.push(this);
      app.emit('web-contents-created', {}, this.webContents);
    }
    async loadURL(url: string): Promise<void> {
      this.webContents.mainFrame.url = url;
    }
    restore = (): void => void (this.state = 'normal');
    maximize = (): void => void (this.state = 'maximized');
    isMaximized = (): boolean => this.state === 'maximized';
    isMinimized = (): boolean => this.state === 'minimized';
    isDestroyed = (): boolean => this.state === 'destroyed';
    getNormalBounds = (): Electron.Rectangle => this.bounds;
    setProgressBar = (progress: number): void => void seen.progress.push(progress);
    close(): void {
      let prevented = false;
      this.emit('close', { preventDefault: () => (prevented = true) });
      if (!prevented) this.destroy();
    }
    destroy(): void {
      this.state = 'destroyed';
      app.emit('window-all-closed');
    }
  }

  const app = Object.assign(new EventEmitter(), {
    isPackaged: false,
    setName: (name) => void seen.calls.push(`name ${name}`),
    enableSandbox: note('sandbox'),
    quit: note('quit'),
    exit: note('exit'),
    getPath: () => home,
    whenReady: () => new Promise((resolve) => setTimeout(resolve)).then(note('ready')),
    requestSingleInstanceLock(data) {
      seen.lockData = data;
      return isFirst;
    },
  } satisfies Partial<Electron.App>);

  const asked = <Answer>(options: object, answer: Answer): Promise<Answer> => {
    seen.dialogs.push(options);
    return Promise.resolve(answer);
  };
  const electron = {
    app,
    BrowserWindow,
    ipcMain: new EventEmitter(),
    nativeTheme: { shouldUseDarkColors: false } satisfies Partial<Electron.NativeTheme>,
    shell: {
      showItemInFolder: (file) => void seen.calls.push(`reveal ${file}`),
    } satisfies Partial<Electron.Shell>,
    screen: {
      getDisplayMatching: () =>
        ({ workArea: { x: 0, y: 0, width: 1920, height: 1080 } }) as Electron.Display,
    } satisfies Partial<Electron.Screen>,
    protocol: {
      registerSchemesAsPrivileged: ([first]) => void seen.calls.push(`scheme ${first?.scheme}`),
      handle: (_, handler) => void (seen.serve = handler),
    } satisfies Partial<Electron.Protocol>,
    session: {
      defaultSession: {
        setPermissionCheckHandler: (handler) => void (seen.checkPermission = handler),
        setPermissionRequestHandler: (handler) => void (seen.requestPermission = handler),
      } satisfies Partial<Electron.Session>,
    },
    Menu: {
      buildFromTemplate: (template) => template as unknown as Electron.Menu,
      setApplicationMenu: (menu) => void (seen.menu = menu as unknown as typeof seen.menu),
    } satisfies Partial<typeof Electron.Menu>,
    dialog: {
      showOpenDialog: (first: object, options?: object) =>
        asked(options ?? first, { canceled: user.paths.length === 0, filePaths: user.paths }),
      showSaveDialog: (_: object, options: object = {}) =>
        asked(options, { canceled: user.paths.length === 0, filePath: user.paths[0] ?? '' }),
      showMessageBox: (first: object, options?: object) =>
        asked(options ?? first, { response: user.button, checkboxChecked: false }),
      showErrorBox: (title, content) => void seen.calls.push(`${title}: ${content}`),
    } satisfies Partial<Electron.Dialog>,
    utilityProcess: {
      fork(script, args, options) {
        const child = fork(script, args, {
          cwd: options?.cwd,
          env: options?.env as NodeJS.ProcessEnv | undefined,
          execArgv: ['--import', PARENT_PORT],
          serialization: 'advanced',
        });
        seen.children.push(child);
        seen.environments.push(options?.env);
        const utility = Object.assign(new EventEmitter(), {
          pid: child.pid,
          postMessage: (message) => void child.send(message, () => undefined),
          kill: () => child.kill(),
        } satisfies Partial<Electron.UtilityProcess>);
        seen.utilities.push(utility);
        child.on('message', (message) => utility.emit('message', message));
        child.on('exit', (code) => utility.emit('exit', code ?? 9));
        return utility as unknown as Electron.UtilityProcess;
      },
    } satisfies Partial<typeof Electron.utilityProcess>,
  } satisfies { [Name in keyof typeof Electron]?: unknown };
  return { electron, seen, user };
}
