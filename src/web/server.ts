import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { toAmicusError } from '../domain/errors.ts';
import { MEGABYTE } from '../domain/units.ts';
import { REPORT_STYLES } from '../features/report/styles.ts';
import { pageAsset } from '../features/workspace/assets.ts';
import { hasDisplay, openInBrowser } from './display.ts';

const MAX_BODY_BYTES = 10 * MEGABYTE;
const SELF = ["'self'"];
const NONE = ["'none'"];
const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="#4f6bdc"><circle cx="12" cy="6.5" r="5"/><circle cx="5.5" cy="17.5" r="5"/><circle cx="18.5" cy="17.5" r="5"/></svg>`;

export interface LocalServer {
  /** Holds the secret that every request needs. */
  url: string;
  /** A browser was started on it. */
  opened: boolean;
  close(): Promise<void>;
}

interface Site {
  page: 'workspace' | 'session';
  api: Hono;
  /** The view to open on, as in `#/runs/ab12`. */
  fragment?: string;
  /** The server does not keep the process alive. */
  background?: boolean;
}

const newSecret = (): string => randomBytes(24).toString('base64url');

function isSecret(given: string | undefined, secret: string): boolean {
  const bytes = Buffer.from(given ?? '');
  return bytes.length === secret.length && timingSafeEqual(bytes, Buffer.from(secret));
}

function refuse(context: Context): Response {
  return context.text('Open the address that amicus printed in your terminal.', 403);
}

/** Any port passes, because a tunnel changes it; it is the name that gives a rebound domain away. */
const ownPagesOnly: MiddlewareHandler = async (context, next) => {
  const { host = '', origin } = context.req.header();
  const isLoopback = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host);
  if (!isLoopback || (origin !== undefined && origin !== `http://${host}`)) return refuse(context);
  context.header('Cache-Control', 'no-store');
  return next();
};

const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  strictTransportSecurity: false,
});

function shell(page: Site['page']): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>amicus</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="icon.svg"><link rel="stylesheet" href="page.css"><script type="module" src="page.js"></script>
<body data-page="${page}"><noscript>This page needs JavaScript.</noscript></body></html>`;
}

function application({ page, api, fragment = '' }: Site, token: string, ticket: string): Hono {
  // Read now, so that an update of the package cannot pair a new page with this server.
  const script = pageAsset('page.js');
  const styles = REPORT_STYLES + pageAsset('page.css');
  let ticketSpent = false;
  return new Hono()
    .use(strictHeaders, ownPagesOnly)
    .get('/open/:ticket', (context) => {
      if (ticketSpent || !isSecret(context.req.param('ticket'), ticket)) return refuse(context);
      ticketSpent = true;
      return context.redirect(`/${token}/${fragment}`);
    })
    .use(async (context, next) => (isSecret(context.req.path.split('/')[1], token) ? next() : refuse(context)))
    .use(bodyLimit({ maxSize: MAX_BODY_BYTES }))
    .get('/:token', (context) => context.redirect(`/${token}/`))
    .get('/:token/', (context) => context.html(shell(page)))
    .get('/:token/page.js', (context) =>
      context.body(script, 200, { 'Content-Type': 'text/javascript; charset=utf-8' }),
    )
    .get('/:token/page.css', (context) => context.body(styles, 200, { 'Content-Type': 'text/css; charset=utf-8' }))
    .get('/:token/icon.svg', (context) => context.body(ICON, 200, { 'Content-Type': 'image/svg+xml' }))
    .route('/:token/api', api)
    .onError((thrown, context) => {
      if ('getResponse' in thrown) return thrown.getResponse();
      const { code, message, hint } = toAmicusError(thrown);
      const status = thrown instanceof SyntaxError || code === 'BAD_ARGS' ? 400 : code === 'BAD_SESSION' ? 404 : 500;
      return context.json({ error: { code, message, hint } }, status);
    });
}

/** Serves a page and its API on loopback, and opens it where there is a display. */
export async function serve(site: Site): Promise<LocalServer> {
  const token = newSecret();
  const ticket = newSecret();
  // Left alone, the adapter replaces the global Request and Response, which the rest of the process uses too.
  const listener = getRequestListener(application(site, token, ticket).fetch, { overrideGlobalObjects: false });
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  if (site.background) server.unref().on('connection', (socket) => socket.unref());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `${origin}/${token}/${site.fragment ?? ''}`,
    // Other users of the machine can read a command line, so the browser gets a ticket that works once.
    opened: hasDisplay() && (await openInBrowser(`${origin}/open/${ticket}`)),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
