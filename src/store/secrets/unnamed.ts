// Secrets that no key names. They are known by their own form, or by their place in a URL, a command or a manifest.
import { LONGEST_LEAD, LONGEST_SECRET, lineBefore, matchAt, type SecretRule, type Span } from "./rule.ts";
import { FORMS, formOf } from "./values.ts";

/** A rule whose sticky pattern ends with the secret: its first group, or else the whole match. */
function rule(literals: string, pattern: RegExp, isSecret?: (value: string) => boolean): SecretRule {
  return {
    literals,
    find(text, at) {
      const match = matchAt(pattern, text, at);
      if (!match) return undefined;
      const value = match[1] ?? match[0];
      const end = at + match[0].length;
      return !isSecret || isSecret(value) ? [[end - value.length, end]] : undefined;
    },
  };
}

const isRandom = (value: string): boolean => formOf(value) === FORMS.random;
const isLiteral = (value: string): boolean => formOf(value) > FORMS.none;

/** The next full line of a key, past what stands between two: a line break, its escape, or a log's prefix. */
const KEY_LINE = /(?:\\[nr]|[^\\-]|-(?!----)){0,200}?([A-Za-z\d+/]{40,16384}={0,2})/y;
const LAST_KEY_LINE = /(?:\\[nr]|\s)([A-Za-z\d+/]{2,40}={0,2})(?=(?:\\[nr]|\r?\n)[^\n]{0,80}?-----END)/;

const privateKey: SecretRule = {
  literals: "-BEGIN",
  spansLines: true,
  find(text, at) {
    const header = matchAt(/-BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y, text, at);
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

/** `scheme://user:password@host`. After a colon may also come a port and a path, or an image's tag and digest. */
const PASSWORD_IN_URL =
  /:\/\/[^\s:/@"'[<,]{0,256}:(?!\d*[/?#,]|\\)([^\s"'\\<>]{1,512}?)(?=@(?!sha\d+:)[\w[][^\s@/"',]*(?:[\s/"',]|$))/y;

const LONGEST_USER_INFO = 800;
const [SPACE, QUOTE, AT_SIGN] = [32, 34, 64];

const urlCredential: SecretRule = {
  literals: "://",
  admits(bytes, at) {
    let end = at;
    while (bytes[end] > SPACE && bytes[end] !== QUOTE && bytes[end] !== AT_SIGN && end < at + LONGEST_USER_INFO) end++;
    return bytes[end] === AT_SIGN;
  },
  find(text, at) {
    const user = matchAt(/:\/\/([\w.%~-]{12,512})(?=@|:x-oauth-basic@|:@)/y, text, at)?.[1];
    if (user) return isRandom(user) ? [[at + 3, at + 3 + user.length]] : undefined;
    return rule("", PASSWORD_IN_URL, isLiteral).find(text, at);
  },
};

/** Programs that take a password after a short option. Elsewhere `-p` is a port and `-u` is `user:group`. */
const PASSWORD_OPTIONS: readonly [program: RegExp, option: RegExp][] = [
  [/\b(?:mysql|mariadb)[\w-]*/, / -p["']?([^\s"'\\\x1b]{1,512})/y],
  [
    /\b(?:sshpass$|mongo(?:sh|dump|restore)?|(?:docker|podman|registry|az|oc|cf) login)/,
    / -p ?["']?([^\s"'\\\x1b]{1,512})/y,
  ],
  [/\b(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub)/, / -P ?["']?([^\s"'\\\x1b]{1,512})/y],
  [/\bredis-cli/, / -a ["']?([^\s"'\\\x1b]{1,512})/y],
  [/\bcurl/, / (?:-u ?|--user[ =])["']?[^\s:"']{0,256}:([^\s"'\\\x1b]{1,512})/y],
];

const TAKES_PASSWORD = /mysql|mariadb|sshpass|mongo| login|sqlcmd|bcp|zip|mosquitto|redis-cli|curl/;

const passwordOption: SecretRule = {
  literals: "␣-p ␣-P ␣-a␣ ␣-u ␣--user",
  find(text, at) {
    if (!TAKES_PASSWORD.test(lineBefore(text, at, LONGEST_LEAD))) return undefined;
    const command =
      lineBefore(text, at, LONGEST_LEAD)
        .split(/[|;]|&&/)
        .at(-1) ?? "";
    const isItsOption = (program: RegExp): boolean => /^(?:\.exe)?(?: |$)/.test(command.split(program)[1] ?? "-");
    return PASSWORD_OPTIONS.values()
      .filter(([program]) => isItsOption(program))
      .map(([, option]) => rule("", option, isLiteral).find(text, at))
      .find(Boolean);
  },
};

const DATA_BLOCK =
  /^( *)(?:- )?"?(?:data|stringData)"?:(?: \{)?\r?\n((?:\1 +.*\n)+)|"(?:data|stringData)\\?": ?\{([^{}]*)\}/gm;
const DATA_VALUE = /[\w.-]\\?"?: ?\\?["']?([^\s"'\\,|>{][^\s"'\\,]{3,})/g;

/** What stands between one Kubernetes object's `data` and another's `kind`. */
const OBJECT_BOUNDS = ["\n---", "apiVersion", "kind:", 'kind"', 'kind\\"'];

/** The part of the object whose `kind` is at `at` that can hold its `data`. */
function objectAround(text: string, at: number): Span {
  const start = Math.max(0, at - LONGEST_SECRET);
  const before = text.slice(start, text.lastIndexOf("kind", at));
  // `apiVersion` may also come straight after `kind`.
  const end = at + (matchAt(/[^\n,]*,?\s*"?apiVersion/y, text, at)?.[0].length ?? 0);
  let after = text.slice(end, at + LONGEST_SECRET);
  let from = 0;
  for (const bound of OBJECT_BOUNDS) {
    from += Math.max(0, before.slice(from).lastIndexOf(bound));
    after = after.split(bound, 1)[0];
  }
  return [start + from, end + after.length];
}

/** Every value in the `data` of a Kubernetes Secret, whatever its key. `kubectl` prints that before `kind`. */
const kubernetesSecret: SecretRule = {
  literals: ':␣Secret "Secret',
  spansLines: true,
  admits: (bytes, at) => bytes.toString("latin1", Math.max(0, at - 10), at).includes("kind"),
  find(text, at) {
    const kind = matchAt(/(?<=kind|kind\\?": ?\\?)(?:: |")Secret(?:\\?"|\r?\n)/y, text, at);
    if (!kind) return undefined;
    const [from, to] = objectAround(text, at);
    return Array.from(text.slice(from, to).matchAll(DATA_BLOCK)).flatMap((block) =>
      Array.from(block[0].matchAll(DATA_VALUE))
        .filter(([, value]) => !/^[$<]/.test(value))
        .map(({ 0: pair, 1: value, index }): Span => {
          const end = from + block.index + index + pair.length;
          return [end - value.length, end];
        }),
    );
  },
};

export const UNNAMED_RULES: readonly SecretRule[] = [
  privateKey,
  urlCredential,
  passwordOption,
  kubernetesSecret,
  // The base64 of `-----BEGIN`, which starts certificates too.
  rule("LS0tLS1CRUdJTi", /LS0t[A-Za-z\d+/]{40,16384}={0,2}/y, (value) => atob(value.slice(0, 44)).includes("PRIVATE")),
  rule("IDENTIFIED␣BY identified␣by", /(?<=(?:user|grant) .{1,200})IDENTIFIED BY '([^'\n]{1,512})(?=')/iy, isLiteral),
  // Go's form of a database's address, `user:password@tcp(host)`, which has no scheme.
  {
    literals: "@tcp(",
    find(text, at) {
      const password = /\w:([^\s:"']+)$/.exec(lineBefore(text, at, 200))?.[1];
      return password && isLiteral(password) ? [[at - password.length, at]] : undefined;
    },
  },
  // Signed URLs of Azure, AWS and Google Cloud.
  rule("&sig= -Signature=", /(?:&sig|(?<=X-Amz|X-Goog)-Signature)=([\w%+/=-]{20,1024})/y),
  // JSON Web Tokens, and the base64 of Docker's `{"auths":`.
  rule("eyJ", /eyJ[\w-]{8,2048}\.eyJ[\w-]{8,8192}\.[\w-]{16,2048}|eyJhdXRocyI6[A-Za-z\d+/]{16,16384}={0,2}/y),
  rule("AKIA ASIA", /(?<![A-Za-z\d+/])A[KS]IA[A-Z2-7]{16}\b/y),
  rule("AIza", /(?<![A-Za-z\d+/])AIza[\w-]{35}/y),
  rule("gho_ ghp_ ghr_ ghs_ ghu_", /gh[oprsu]_[A-Za-z\d]{30,255}/y),
  rule("github_pat_", /github_pat_\w{40,255}/y),
  rule("glpat-", /glpat-[\w-]{20,255}/y),
  rule("hf_", /hf_[A-Za-z\d]{34,64}/y),
  rule("hooks.slack.com/", /hooks\.slack\.com\/services\/T\w{1,20}\/B\w{1,20}\/(\w{20,64})/y),
  rule("npm_", /npm_[A-Za-z\d]{36}/y),
  rule("pypi-AgE", /pypi-AgE[\w-]{50,1024}/y),
  rule("rk_live_ sk_live_ sk_test_", /[rs]k_(?:live|test)_[A-Za-z\d]{20,255}/y),
  rule("sk-", /sk-(?:ant|proj)-[\w-]{20,512}|(?<![\w-])sk-[\w-]{32,512}/y, isRandom),
  rule("xox", /xox[abeprs]-\d[A-Za-z\d-]{16,255}/y),
];
