/** A page has loaded, and wants a host of its own. */
export const CONNECT = 'hemline:connect';
/** A request, reply or event of app/session/api.ts, as text. */
export const MESSAGE = 'hemline:message';
