// Electron's security checklist. The page comes from our own protocol, and can go nowhere else.
import { app, protocol, session, type IpcMainEvent, type WebContents } from 'electron';
import { readPageFiles } from '../host/page-files.js';

const SCHEME = 'hemline';
export const PAGE = `${SCHEME}://app/`;

/**
 * Must be called before the app is ready. The window asks for its own sandbox. `app.enableSandbox()`
 * would also strip --no-sandbox, which root and an AppImage under AppArmor cannot start without.
 */
export function secureApp(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true } },
  ]);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

/** Must be called after the app is ready. */
export function servePage(): void {
  const files = readPageFiles();
  protocol.handle(SCHEME, ({ url }) => {
    const file = url.startsWith(PAGE) ? files.get(new URL(url).pathname) : undefined;
    return file
      ? new Response(file.body, { headers: file.headers })
      : new Response(null, { status: 404 });
  });
  // The only permission granted is the one that the Copy buttons need.
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionCheckHandler((_, permission) => isAllowed(permission));
  session.defaultSession.setPermissionRequestHandler((_, permission, answer) =>
    answer(isAllowed(permission)),
  );
}

export function isFromPage({ sender, senderFrame }: IpcMainEvent, contents: WebContents): boolean {
  return sender === contents && senderFrame === contents.mainFrame && senderFrame.url === PAGE;
}
