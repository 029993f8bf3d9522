// How the desktop app tells the command that started it that its window is up.

/** The command sets this variable, and opens Node's IPC channel to the app. */
export const HAS_LAUNCHER = 'HEMLINE_HAS_LAUNCHER';

export function tellWindowIsUp(): void {
  // The callback takes the error if the command has ended meanwhile.
  if (process.env[HAS_LAUNCHER]) process.send?.('window', () => undefined);
}
