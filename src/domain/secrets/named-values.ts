// Secrets that have no shape of their own, and are told by the name that they are given.
import { isProgramPath, isSettingsPath } from '../material/file-kinds.ts';

const MIN_SECRET_CHARS = 7;
const MAX_SEARCHED_CHARS = 128;

/** Names whose value is a secret even when it is made of words. */
const PASSWORD_NAME =
  /(?:secret|passw(?:or)?d|passphrase|(?:^|_)(?:pass|pwd)|(?:api|access|private|secret|account|signing|encryption|master|jwt|hmac)_?key(?:_base)?)(?:_v?\d{1,2})?$/;
/** Names that also stand for a parser's tokens and a map's keys, so the value has to look random. */
const TOKEN_NAME = /token(?:_v?\d{1,2})?$/;
const SECRET_WORD = /(?:^|_)(?:\w*(?:secret|token|password|passwd|key)s?|pass|pwd|credentials?|auth|salt|dsn)(?:_|$)/;
/** A name that ends in one of these describes a secret, and does not hold it. */
const SETTING_NAME =
  /(?:^|_)(?:public|publishable)_|_(?:ur[il]|endpoint|hosts?|domain|port|address|ip|header|name|cookie|path|file|dir|ttl|expiry|expires|in|lifetime|timeout|length|id|type|alg|algorithm|method|mode|provider|issuer|audience|scopes?|prefix|field|enabled|user|username|email|region|version)$/;

const PLACEHOLDER = /^[$<%@#:.~*[(\\/-]|[{}]|:\/\/|\$\(|\.\.\.|…|\[masked\]|^[Yy]our[ _-]|^YOUR_|^(.)\1+$/;
const ORDINARY_WORD =
  /^(?:required|optional|undefined|default|disabled|enabled|boolean|unknown|include|inherit|example|invalid|incorrect|missing|changeme)$/i;
const SPEAKS_OF_SECRETS = /secret|token|passw|passphrase|key|credential/i;
const FILE_NAME = /\.(?:json|pem|key|txt|ya?ml|crt|der|p12)$/;
const TYPE_NAME = /^[A-Za-z][A-Za-z0-9]*(?:Array|Key|Token|String|Bytes|Buffer|Digest|Hash|Secret|Password|Type|Pair)$/;

/** A version, a call, or a dotted name such as `auth.hashers.Argon2`. */
const CODE_VALUE =
  /^[\^~>=v]{0,2}\d+\.\d+\.\d+(?:[-+][\w.]+)?$|^[a-z][\w.]*\([\w.(), ]*\)$|^(?:[a-z_]+\.){2,}[A-Za-z]\w*$/;
/** These end like the name of a secret, and name something else. */
const OTHER_NAME = /(?:^|_)(?:existing_secret|(?:render|shadow|depth|compiler)_pass)$/;

const NAME = /(?<![\w-])([\w-]{0,64}?(?:secret|token|pass|pwd|key)\w{0,12})/;
/** What stands between a name and the value that it is given. */
const OPERATORS = [
  /(?::[ \t]?[&A-Za-z][\w&'?<>[\]| ]{0,24}|[ \t]string[ \t]|\[\d{0,4}\][ \t]?)=(?![=>])/,
  /:=|=>|<-|=(?!=)|:(?!:)/,
  /(?:\|\||\?\?)(?=[ \t]?["'])/,
  /(?<=set\w{0,32})\((?=["'])/,
  /(?<=["'][ \t])value=/,
];
const OPERATOR = new RegExp(
  String.raw`(["']?\]?[ \t]{0,16}(?:${OPERATORS.map(({ source }) => source).join('|')})(?:\r?\n[ \t]{1,16}(?=["'][^\n"']{7,4096}["'](?!:))|[ \t]{0,16}))`,
);
const QUOTED = /(\[\]byte\(|[bru@]?(?:""(?="))?)(?<quote>["'`])([^\n"'`]{7,4096})\k<quote>/;
const BARE = /((?:[\w+/=!@#%^*~.$-]|&(?!\w{1,64}=)){7,4096})([([<]?)/;
const ASSIGNMENT = `${NAME.source}${OPERATOR.source}(?:${QUOTED.source}|${BARE.source})`;

/**
 * Where a value only follows the name, it has to look random: `define("PASSWORD", "…")`, `PASSWORD '…'`,
 * `password === "…"`, `<password>…<`, `--password …`, and a `name:` above a `value:`.
 */
const FOLLOWING_VALUE = new RegExp(
  String.raw`${NAME.source}(?:(?:["'], ?|[ \t]{1,16}(?:[=!]==? )?)["']|>|(?<=(?:--|ENV )[\w-]{1,64}) |["']?\r?\n[ \t]{1,32}value: ["']?)([\w+/=!@#%^*~.-]{12,512})(?=["'<\s]|$)`,
  'gi',
);

/** `dbPassword`, `DB-PASSWORD` and `db.password` all give `db_password`. */
function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[.\s-]/g, '_')
    .toLowerCase();
}

/** Whether letters and digits, or the two cases, alternate more than they do in names such as `sha256Digest`. */
function looksRandom(value: string): boolean {
  return value.split(/[^A-Za-z\d]/).some((word) => {
    const syllables = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
    return word.length >= 8 && syllables >= 4 && syllables * 3.5 >= word.length;
  });
}

/** Whether the value is the name of a field, a header or a variable, as `client_secret` and `DB_PASSWORD` are. */
function isLabel(name: string, value: string): boolean {
  const words = snakeCase(value);
  if (name.replaceAll('_', '').includes(words.replaceAll('_', ''))) return true;
  if (!SPEAKS_OF_SECRETS.test(value)) return /^[A-Z]+(?:_[A-Z]+)+$/.test(value);
  const isIdentifier = /^[A-Za-z]+\d{0,3}(?:[_.:/-][A-Za-z]+\d{0,3})+$|^[a-z]+(?:[A-Z][a-z]+)*$/.test(value);
  return isIdentifier || (name.includes('_') && words.includes(name));
}

function mayBeSecret(name: string, value: string): boolean {
  if (value.length < MIN_SECRET_CHARS || ORDINARY_WORD.test(value) || FILE_NAME.test(value)) return false;
  if (OTHER_NAME.test(name) || (CODE_VALUE.test(value) && !looksRandom(value))) return false;
  if (looksRandom(value) && !/[\s{}]|^\$|:\/\//.test(value)) return true;
  return !PLACEHOLDER.test(value) && !isLabel(name, value);
}

function hasLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value);
}

/** `isAssigned` is false after a colon, where a translation or a message stands as often as a password. */
function isSecret(name: string, value: string, isAssigned: boolean): boolean {
  if (!mayBeSecret(name, value)) return false;
  const isPassword = PASSWORD_NAME.test(name);
  if (/\s/.test(value)) {
    const isPhrase = /^[a-z]{3,}(?: [a-z]{3,}){2,}$/.test(value) && !SPEAKS_OF_SECRETS.test(value);
    return isPassword && isPhrase && (isAssigned || name.endsWith('passphrase'));
  }
  if (!isPassword) return TOKEN_NAME.test(name) && (looksRandom(value) || hasLettersAndDigits(value));
  return isAssigned || !/^\p{Lu}\p{Ll}+$|^[^\0-\x7f]+$|^\p{L}+:$/u.test(value);
}

/** A word with no quotes round it is a value in settings, and mostly a variable or a type in a program. */
function isBareSecret(name: string, operator: string, value: string, path: string, lineBefore: string): boolean {
  const word = value.replace(/\.+$/, '');
  const isInString = operator === '=' && /["'`]/.test(lineBefore) && lineBefore.split(/["'`]/).length % 2 === 0;
  const isCommentedOut = /^\s*(?:\/\/|#|\*)/.test(lineBefore) && looksRandom(word);
  if (isProgramPath(path) && !isInString && !isCommentedOut) return false;
  if (/^[A-Za-z_$][\w$]*(?:\.[A-Za-z_]\w*)+$/.test(word) && !looksRandom(word)) return false;
  if (isSettingsPath(path)) return !/^[a-z]+(?:[_-][a-z]+)?$/.test(word) && isSecret(name, word, operator === '=');
  const isStatement = /\s:?=/.test(operator) && word.length < 24;
  if (isStatement || TYPE_NAME.test(word)) return false;
  const isSetting = operator === '=' && lineBefore.trim().replace('export', '') === '';
  return (hasLettersAndDigits(word) || looksRandom(word) || isSetting) && isSecret(name, word, true);
}

function maskAssignedValues(text: string, mask: string, path: string): string {
  let masked = '';
  let copied = 0;
  const assignment = new RegExp(ASSIGNMENT, 'gi');
  for (let found = assignment.exec(text); found; found = assignment.exec(text)) {
    const [, written = '', operator = '', prefix = '', quote = '', quoted, bare = '', opener] = found;
    const name = snakeCase(written);
    const start = found.index + written.length + operator.length + prefix.length + quote.length;
    const lineBefore =
      text
        .slice(Math.max(0, found.index - 200), found.index)
        .split('\n')
        .at(-1) ?? '';
    // In `"password=" + word + "&"`, what stands between the quotes is code.
    const closesString = quoted !== undefined && /^\s*[+.,)%]/.test(quoted) && !looksRandom(quoted);
    // In `ok ? password : "guest"` and `case Kind.Password: "text"`, the colon assigns nothing.
    const isBranch = operator.trim() === ':' && /(?:\s\?|\bcase) [\w.]*$/.test(lineBefore);
    const isMasked =
      quoted === undefined
        ? !opener && isBareSecret(name, operator, bare, path, lineBefore)
        : !closesString && (!isBranch || looksRandom(quoted)) && isSecret(name, quoted, !/:\s*$|=>/.test(operator));
    // A value may hold an assignment of its own. A long bare one is not searched again, which would take too long.
    const isDone = isMasked || bare.length > MAX_SEARCHED_CHARS;
    assignment.lastIndex = isDone ? start + (quoted ?? bare).length : start;
    if (!isMasked) continue;
    masked += text.slice(copied, start) + mask;
    copied = assignment.lastIndex;
  }
  return masked + text.slice(copied);
}

/** `path` tells a program from settings. Without it, the text may be either. */
export function maskNamedValues(text: string, mask: string, path = ''): string {
  return maskAssignedValues(text, mask, path).replace(FOLLOWING_VALUE, (whole, name: string, value: string) =>
    looksRandom(value) && isSecret(snakeCase(name), value, true) ? whole.slice(0, -value.length) + mask : whole,
  );
}

/**
 * Whether a setting of a credential file is a secret that should be masked wherever else it stands. A plain word, such
 * as "postgres", also stands in code that has to stay readable.
 */
export function isSecretSetting(written: string, value: string): boolean {
  const name = snakeCase(written);
  if (!SECRET_WORD.test(name) || SETTING_NAME.test(name) || /^[A-Za-z][a-z]{0,14}$/.test(value)) return false;
  const isAddress = /^[\d.]+$|^\[?[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}\]?$/i.test(value) && /[.:]/.test(value);
  if (isAddress || !mayBeSecret(name, value)) return false;
  return PASSWORD_NAME.test(name) || /pass|secret/.test(name) || looksRandom(value) || hasLettersAndDigits(value);
}
