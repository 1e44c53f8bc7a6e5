// Judges a key by its name alone, in any spelling: DB_PASSWORD, dbPassword, db.password or --db-password.

/** `password` may be any text that a person chose, `token` is issued by a program, and `maybe` is often neither. */
export type NameKind = "password" | "token" | "maybe" | "cookie";

/** One of these stands in or at the end of each name that `classify` accepts. `pass` alone is on every line of a test run. */
export const STEMS = `pwd secret token key auth bearer credential cookie pass= pass: pass" pass' pass\\ pass> pass␣= passw sphrase _pat= _pw=`;

const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const PASSWORD =
  /(?:pass(?:word|wd|phrase)|pwd| pw|secret|(?:^|(?:db|sql|pg|user|admin|root|smtp|mail|ftp|ssh|redis|mq|ldap|proxy|auth|store|key|require) ?)pass)$/;
const TOKEN =
  /(?:token|(?:api|access|secret|private|signing|encryption|master|account|license|subscription|auth|app) ?key| pat|^bearer|authorization)$/;
const MAYBE = /(?:\w key|(?:^| )(?:auth|pass|credentials?)|secrets)$/;
/** Such names are for a place in a list, a row in a table, or something that anyone may know. */
const NOT_SECRET =
  /(?:^| )(?:(?:next|page|pagination|continuation|sync|cursor|cancel\w*|idempotency|max|min|bos|eos|pad|unk)|pub(?:lic|lishable)?(?: \w+)?|cache|primary|foreign|partition|sort|row|object|s|gpg|host|routing|dedup\w*|restore|registry|lock|meta|hash|message|trace|socket) ?(?:token|key)$/;
/** After the telling word, these say that the value is only about the credential: `token_id`, `SECRET_NAME`. */
const ABOUT =
  /^(?:ids?|name|file|path|dir|url|uri|endpoint|type|hash|sha|digest|checksum|fingerprint|arn|ref|version|prefix|pattern|regexp?|re|chars|alphabet|at|time|expir\w*|address|oid|guid|uuid|pair)$/;

function kindOfWords(words: string): NameKind | undefined {
  if (NOT_SECRET.test(words)) return undefined;
  if (PASSWORD.test(words)) return "password";
  if (TOKEN.test(words)) return "token";
  if (words.endsWith("cookie")) return "cookie";
  return MAYBE.test(words) ? "maybe" : undefined;
}

function classify(name: string): NameKind | undefined {
  const words = (name.match(WORD) ?? []).map((word) => word.toLowerCase());
  const kind = kindOfWords(words.join(" "));
  if (kind) return kind;
  // The telling word may come earlier, as in SECRET_KEY_BASE or API_TOKEN_STAGING.
  for (let end = words.length - 1; end > 0 && end >= words.length - 2 && !ABOUT.test(words[end]); end--) {
    const earlier = kindOfWords(words.slice(0, end).join(" "));
    if (earlier === "password" || earlier === "token" || (earlier && words[end] === "data")) return "maybe";
  }
  return undefined;
}

const LONGEST_HALF = 64;
const MOST_REMEMBERED = 4096;

export interface Name {
  text: string;
  kind: NameKind | undefined;
}

/** By the hash of their bytes. A log repeats the same few names on every line. */
const known = new Map<number, Name>();

/** Letters, digits, `-`, `.` and `_`. */
export function isInName(byte: number): boolean {
  const isLetter = (byte | 32) >= 97 && (byte | 32) <= 122;
  return isLetter || (byte >= 48 && byte <= 57) || byte === 45 || byte === 46 || byte === 95;
}

/** Where the name that holds `at` ends. */
export function nameEnd(bytes: Buffer, at: number): number {
  let end = at;
  while (end < at + LONGEST_HALF && isInName(bytes[end])) end++;
  return end;
}

export function kindOfName(text: string): NameKind | undefined {
  return nameBefore(Buffer.from(text, "latin1"), text.length).kind;
}

/** The name that ends at `end`, without a new string if it has been seen before. */
export function nameBefore(bytes: Buffer, end: number): Name {
  let [start, hash] = [end, 0];
  while (start > end - 2 * LONGEST_HALF && isInName(bytes[start - 1]))
    hash = Math.imul(hash ^ bytes[--start], 16777619) >> 1;
  let name = known.get(hash);
  let same = 0;
  while (name && same < end - start && name.text.charCodeAt(same) === bytes[start + same]) same++;
  if (name?.text.length === same && same === end - start) return name;
  if (known.size > MOST_REMEMBERED) known.clear();
  const text = bytes.toString("latin1", start, end);
  name = { text, kind: classify(text) };
  known.set(hash, name);
  return name;
}
