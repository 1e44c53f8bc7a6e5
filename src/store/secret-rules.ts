// What counts as a secret. A rule runs only where one of its literals stands, and all are bounded in length.

export type Span = readonly [start: number, end: number];

export interface SecretRule {
  literals: readonly string[];
  /** A byte that must follow within `NEAR` bytes. It spares a look at each hit of a common literal. */
  follower?: number;
  /** Whether other text, with secrets of its own, may stand before and between its spans. */
  hasGaps?: boolean;
  /** The secrets at a literal that starts at `at`. */
  find(text: string, at: number): Span[] | undefined;
}

/** No secret is longer, private keys included. */
export const LONGEST_SECRET = 16 << 10;
export const NEAR = 800;
export const MASK = "[masked]";

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** A rule whose sticky pattern ends with the secret: its first group, or else the whole match. */
function rule(literals: string, pattern: RegExp, isSecret?: (value: string) => boolean): SecretRule {
  return {
    literals: literals.split(" "),
    find(text, at) {
      const match = matchAt(pattern, text, at);
      if (!match) return undefined;
      const value = match[1] ?? match[0];
      const end = at + match[0].length;
      return !isSecret || isSecret(value) ? [[end - value.length, end]] : undefined;
    },
  };
}

const isRandom = (value: string): boolean => /\d/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value);
const isLiteral = (value: string): boolean => !/^(?:[$`{<[(]|%[s(]|%\w+%|#\{|\*+$|\.\.\.)/.test(value);
const isCode = (value: string): boolean =>
  /^[A-Za-z_][\w.]*[([]|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$|^[A-Za-z_.]+[,;)]+$|^(?:true|false|none|null|nil|undefined|await)$/i.test(
    value,
  );

/** Colour codes may stand around the sign, as `grep --color` leaves them. */
const ASSIGNED =
  /([A-Z_]+)(?:\x1b\[[\d;]*[mK]){0,4}(=|: )(?:\x1b\[[\d;]*[mK]){0,4}(?:"([^"\r\n]{4,4096})(?=")|'([^'\r\n]{4,4096})(?=')|([^\s"'\\=\x1b][^\s"'\\\x1b]{3,4095}))/y;
const COLOUR = /\x1b\[[\d;]*[mK]/g;
const SECRET_NAME =
  /(?:^|[^\w$]|\\n)(?:[A-Z\d_]*(?:TOKEN|SECRET|PASSWORD|PASSWD|_PASS|PASSPHRASE)|[A-Z\d_]*(?:API|ACCESS|SECRET|PRIVATE|SIGNING|ENCRYPTION|MASTER)_?KEY)$/;

/** `NAME_TOKEN=value`, as `env`, `set -x` and command lines have it, also in a diff or a match; or YAML's form of it. */
const variable: SecretRule = {
  literals: ["KEY", "PASS", "PASSPHRASE", "PASSWD", "PASSWORD", "SECRET", "TOKEN"].flatMap((end) =>
    // Test runners print PASS in colour or before a colon on every line.
    end === "PASS" ? "PASS=" : [`${end}=`, `${end}:`, `${end}\x1b`],
  ),
  find(text, at) {
    const match = matchAt(ASSIGNED, text, at);
    if (!match) return undefined;
    const [whole, nameEnd, sign, doubleQuoted, singleQuoted, bare] = match;
    const value = doubleQuoted ?? singleQuoted ?? bare;
    if (!SECRET_NAME.test(text.slice(Math.max(0, at - 80), at).replace(COLOUR, "") + nameEnd)) return undefined;
    // A colon also comes before a type or a message.
    if (sign !== "=" && !(/\d/.test(value) && /[A-Za-z]/.test(value))) return undefined;
    const end = at + whole.length;
    return isLiteral(value) && !(bare && isCode(bare)) ? [[end - value.length, end]] : undefined;
  },
};

/** The next full line of a key, past what stands between two: a line break, its escape, or a log's prefix. */
const KEY_LINE = /(?:\\[nr]|[^\\-]|-(?!----)){0,200}?([A-Za-z\d+/]{40,16384}={0,2})/y;
const LAST_KEY_LINE = /(?:\\[nr]|\s)([A-Za-z\d+/]{2,40}={0,2})(?=(?:\\[nr]|\r?\n)[^\n]{0,80}?-----END)/;

const privateKey: SecretRule = {
  literals: ["-----BEGIN"],
  hasGaps: true,
  find(text, at) {
    const header = matchAt(/-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y, text, at);
    if (!header) return undefined;
    const spans: Span[] = [];
    let end = at + header[0].length;
    for (let line = matchAt(KEY_LINE, text, end); line; line = matchAt(KEY_LINE, text, end)) {
      end += line[0].length;
      spans.push([end - line[1].length, end]);
    }
    const last = spans.length ? LAST_KEY_LINE.exec(text.slice(end, end + 240)) : null;
    if (last) spans.push([end + last.index + last[0].length - last[1].length, end + last.index + last[0].length]);
    return spans;
  },
};

export const SECRET_RULES: readonly SecretRule[] = [
  privateKey,
  variable,
  { ...rule("://", /:\/\/[^\s:/@"']{0,256}:([^\s/"'?#\\]{1,512})(?=@[\w[])/y, isLiteral), follower: "@".charCodeAt(0) },
  rule(
    "uthorization UTHORIZATION",
    /uthorization\\?["']?[:=] ?\\?["']?(?:bearer|basic|token) ([\w+/.~-]{8,8192}={0,2})/iy,
    (value) => /[\d=]|[a-z][A-Z].*[a-z][A-Z]/.test(value),
  ),
  rule(
    "password= token=",
    /(?<=--(?:[a-z]+-)?)[a-z]+=["']?([^\s"'\\\x1b]{4,512})/y,
    // A help text names the value in capitals.
    (value) => isLiteral(value) && /[a-z\d]/.test(value),
  ),
  // Other programs take `user:group` there.
  rule(
    "curl",
    /curl(?:\.exe)? (?:[^\n|;]{0,1000}? )?(?:-u ?|--user[ =])["']?[^\s:"']{0,256}:([^\s"'\\\x1b]{1,512})/y,
    isLiteral,
  ),
  rule("MYSQL_PWD=", /MYSQL_PWD=["']?([^\s"'\\\x1b]{1,512})/y, isLiteral),
  rule("eyJ", /eyJ[\w-]{8,2048}\.eyJ[\w-]{8,8192}\.[\w-]{16,2048}/y),
  rule("AKIA ASIA", /A[KS]IA[A-Z2-7]{16}\b/y),
  rule("AIza", /AIza[\w-]{35}/y),
  rule("_authToken=", /_authToken=([\w+/=.-]{16,512})/y),
  rule("aws_secret_access_key SecretAccessKey", /\w{15,21}"? ?[:=] ?"?([A-Za-z\d+/]{40})/y),
  rule("gho_ ghp_ ghr_ ghs_ ghu_", /gh[oprsu]_[A-Za-z\d]{30,255}/y),
  rule("github_pat_", /github_pat_\w{40,255}/y),
  rule("glpat-", /glpat-[\w-]{20,255}/y),
  rule("hf_", /hf_[A-Za-z\d]{34,64}/y),
  rule("hooks.slack.com/", /hooks\.slack\.com\/services\/T\w{1,20}\/B\w{1,20}\/(\w{20,64})/y),
  rule("npm_", /npm_[A-Za-z\d]{36}/y),
  rule("pypi-AgE", /pypi-AgE[\w-]{50,1024}/y),
  rule("rk_live_ sk_live_ sk_test_", /[rs]k_(?:live|test)_[A-Za-z\d]{20,255}/y),
  rule("sk-ant- sk-proj-", /sk-(?:ant|proj)-[\w-]{20,512}/y),
  rule("sk-", /\bsk-[\w-]{32,512}/y, isRandom),
  rule("xox", /xox[abeprs]-\d[A-Za-z\d-]{16,255}/y),
];
