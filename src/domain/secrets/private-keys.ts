// Private keys in PEM form, of which a diff may show only the start, the middle or the end.

const MARKER = /(-----(?:BEGIN|END) [A-Z0-9 ]{1,48}-----)/;
const PRIVATE = /PRIVATE KEY/;

/** A whole word of Base64. It may follow a line break that is written as \n. */
const ENCODED_RUN = /(?<=^|\\n|[^\w+/.\\])[A-Za-z0-9+/]{20,}=*/g;
/** Room for the headers of an encrypted key. */
const MAX_CHARS_BEFORE_KEY = 200;
const SHORT_LAST_RUN = /(?<=(?:\n|\\n)[ \t"'`]{0,32})[A-Za-z0-9+/]{2,19}={0,2}(?=(?:\\[rn]|[\s"'`+,.\\]){1,64}$)/;
const FULL_LINES = /(?:^[ \t]{0,16}[A-Za-z0-9+/]{64,76}(?:\r?\n|$))+/gm;
/** How PKCS #1, PKCS #8, SEC 1 and OpenSSH private keys begin in Base64. */
const PRIVATE_KEY_START = /^\s*(?:MI[GI].{1,3}(?:IBA[AD]|AgEA)|MHcCAQEE|MC4CAQAw|b3BlbnNzaC1rZXk)/;

function isEncoded(run: string): boolean {
  return run.length >= 40 || /[\d+=]/.test(run);
}

/** Code that stands between two markers, as in a parser of keys, stays readable. */
function maskBody(body: string, isClosed: boolean, mask: string): string {
  const keyAt = body.search(/[A-Za-z0-9+/]{40}/);
  if (keyAt < 0 || (!isClosed && keyAt > MAX_CHARS_BEFORE_KEY)) return body;
  const masked = body.replace(ENCODED_RUN, (run) => (isEncoded(run) ? mask : run));
  return isClosed ? masked.replace(SHORT_LAST_RUN, mask) : masked;
}

/** Lines that run off the edge of the text may be a key whose markers are not shown. */
function maskUnmarked(body: string, isFirst: boolean, isLast: boolean, mask: string): string {
  return body.replace(FULL_LINES, (lines: string, at: number) => {
    const isCut = (isFirst && at <= 1) || (isLast && at + lines.length === body.length);
    const isKey = PRIVATE_KEY_START.test(lines) || (isCut && /[A-Z]/.test(lines) && /[a-z]/.test(lines));
    return isKey ? lines.replace(/\S+/g, mask) : lines;
  });
}

/** Public keys and certificates are left as they are. */
export function maskPrivateKeys(text: string, mask: string): string {
  // Markers stand at the odd places.
  const pieces = text.split(MARKER);
  const masked = pieces.map((piece, index) => {
    if (index % 2 === 1) return piece;
    const [before = '', after = ''] = [pieces[index - 1], pieces[index + 1]];
    const isClosed = after.startsWith('-----END');
    const marker = before.startsWith('-----BEGIN') ? before : isClosed ? after : undefined;
    if (marker === undefined) return maskUnmarked(piece, before === '', after === '', mask);
    return PRIVATE.test(marker) ? maskBody(piece, isClosed, mask) : maskUnmarked(piece, false, false, mask);
  });
  return masked.join('');
}
