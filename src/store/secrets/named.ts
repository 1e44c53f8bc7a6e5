// Finds a secret by its key, whatever the syntax. Every syntax is read as NAME, a gap of punctuation, and VALUE:
//   DB_PASSWORD=x    "password": "x"    <password>x<    --password x    name: DB_PASSWORD, value: x
// The less the name and the gap prove, the more the value must look like a credential.
import { isInName, kindOfName, type NameKind, nameBefore, nameEnd, STEMS } from "./names.ts";
import { lineBefore, matchAt, type SecretRule, type Span } from "./rule.ts";
import { FORMS, type Form, formOf, isCode, isScrambled } from "./values.ts";

/**
 * `setting`: the value is surely data, as after a quote or in `NAME=value`. `field`: it may be code, as in
 * `name = value`. `beside`: it only follows the name, as in a table, a call or a sentence.
 */
type Syntax = "setting" | "field" | "beside";

const LEAST_FORM: Record<Exclude<NameKind, "cookie">, Record<Syntax, Form>> = {
  password: { setting: FORMS.word, field: FORMS.mixed, beside: FORMS.random },
  token: { setting: FORMS.mixed, field: FORMS.mixed, beside: FORMS.random },
  maybe: { setting: FORMS.random, field: FORMS.random, beside: FORMS.random },
};

const COLOUR = /\x1b\[[\d;]*[mK]/g;
const LONGEST_NAME = 96;
const NAME_END = /[\w.-]{1,64}/y;
const [ESCAPE, SPACE, OPENING_BRACKET, COMMA, COLON, LESS_THAN, EQUALS, BACKSLASH] = [27, 32, 40, 44, 58, 60, 61, 92];
const QUOTES = [34, 39];
const GAP_STARTS = ` \t\r\n"'\\=<>|%\x1b`;
const WORD_ENDS = ` \r\n"',;:()[]{}`;
/** How the words start that may stand in a gap: `basic`, `bearer`, `string`, `token` and `value`. */
const LEADS_ON = ["bas", "bea", "str", "tok", "val"];
// The pieces of a gap, in order. They are read without colour codes.
const CLOSES_NAME = /(?:\\*["'])?\]?/y;
/** A second key that holds the value, or a declared type. */
const LEADS_TO_SIGN =
  /(?:<\/\w+>|,)?\s{0,80}(?:\\*["'<]|Parameter)?[Vv]alue(?:\\*["'])?(?= ?[:=>])|:? &?(?:str|[Ss]tring)(?= =)|/y;
const SIGN = /[ \t]*(:=|=>|[:=>|]|%3D|[,(](?= ?\\*["']))(?: [|>]-?\r?\n)?[ \t]*|[ \t]+/y;
const OPENS_VALUE = /(?:<!\[CDATA\[|[b[]?(\\*["'`]))?(?:(?:[Bb]earer|[Bb]asic|[Tt]oken|Bot|ApiKey) )?/y;
const LONGEST_GAP = 200;
/** A longer value without quotes is judged by this much of it. */
const JUDGED_CHARS = 200;
const BARE = /[^\s"'`\\\x1b]{1,200}/y;
const REST_OF_BARE = /[\w+/=.%~-]{0,16000}/y;
const MAY_BE_VALUE = /(?:[^\s"']|(?<=\\)"){4}|\w+ \w/y;
const WHOLE_FIELD = /[^\s"'\\\x1b]{12,64}?(?=[\r\n\x1b]|<\/|["'](?:[\s,;})]|$)| -|$)/y;
const IN_QUOTES: Record<string, RegExp> = {
  '"': /(?:[^"\\\r\n\x1b]|\\.){1,8192}(?=["\x1b])/y,
  "`": /[^`\s]{1,8192}(?=`(?:[,;)]|\r?\n))/y,
  "'": /[^'\r\n\x1b]{1,8192}(?=['\x1b])/y,
  /** A string within a string, as in JSON that was logged as JSON. */
  escaped: /[^"'\\\r\n\x1b]{1,8192}(?=\\)/y,
};
const COOKIE = /[\w.%-]{1,100}=([^\s;"'\\\x1b]{0,4096})(?:; ?)?/y;

/** What stands between a name and its value, without colour codes. */
interface Gap {
  gap: string;
  /** Nothing if there is only white space. */
  sign?: string;
  /** The quote that opens the value, with any backslashes before it. */
  quote?: string;
}

interface Key extends Gap {
  /** The line before the name. */
  before: string;
  name: string;
}

/** Without quotes, a value ends at white space, or where the syntax around it has a separator. */
function valueAt(text: string, start: number, { before, sign, quote }: Key): string | undefined {
  if (quote) return matchAt(IN_QUOTES[quote] ?? IN_QUOTES.escaped, text, start)?.[0];
  const value = matchAt(BARE, text, start)?.[0] ?? "";
  if (sign === ">") return /^.*?(?=<\/|\]\]>)|^[\w+/=.-]{200}/.exec(value)?.[0];
  if (/[?&]$/.test(before)) return value.replace(/[&#<>)].*/, "");
  const own = value.replace(/[;&,][\w.-]+[=:].*|;[A-Z][a-z]+$|<\/.*|[,;]+$/, "");
  return /[([{]/.test(own) ? own : own.replace(/[)\]}][)\]},;.:]*$/, "");
}

function syntaxOf({ before, name, gap, sign, quote }: Key): Syntax | undefined {
  // Part of something longer: `${TOKEN:-x}`, `IAM::AccessKey`, an ARN, or `a ? "password" : "text"`.
  if (/(?:\$\{?|::)$/.test(before) || (gap === ":" && /[:.]$/.test(before))) return undefined;
  if (sign === ":" && (/\? ?["']?$/.test(before) || (gap.includes(" : ") && before.includes(" ? ")))) return undefined;
  // A comma or a bracket parts the arguments of `define("DB_PASSWORD", "x")`, but also the items of any list.
  if (sign === "," && !name.startsWith("-") && !/\(["']$/.test(before)) return undefined;
  if (sign === "(" && !/(?:^|\.)(?:set|with)/i.test(name)) return undefined;
  // Test runners print `PASS: name`.
  if (name === "PASS" && gap !== "=") return undefined;
  if (sign === ">") return /<(?:\w+:)?$|(?:key|name)="$/.test(before) || /value/i.test(gap) ? "setting" : undefined;
  if (sign && /[:=%]/.test(sign)) return quote || gap === "=" || sign === "%3D" ? "setting" : "field";
  if (name.startsWith("-")) return quote && !sign ? "setting" : "field";
  // A Dockerfile, .netrc and SQL need no sign.
  return quote || /(?:^ENV|\blogin \S+) $/.test(before) ? "field" : "beside";
}

const isEnvironment = ({ name, gap }: Key): boolean => gap === "=" && /[A-Z]{3}/.test(name);

function leastForm(kind: keyof typeof LEAST_FORM, syntax: Syntax, key: Key, value: string): Form {
  // `API_TOKEN=abcdef` in an environment, and `password: letmein` in YAML.
  if (kind === "token" && isEnvironment(key) && /[a-z]/.test(value)) return FORMS.word;
  if (kind === "password" && /: +$/.test(key.gap) && /^(?:[a-z]{6,}|\d+)$/.test(value)) return FORMS.word;
  // Parsers have tokens too, and a colon with no space may start a format, as in `{token:056d}`.
  if (/^token$/i.test(key.name) ? value.length < 8 : key.gap === ":" && value.length < 6) return FORMS.random;
  return LEAST_FORM[kind][syntax];
}

/** Whether a value in quotes is the key's own. The quote may have closed a string: `"password=" + value + "&"`. */
function isQuotedSecret(value: string, form: Form): boolean {
  if (/^(?:[+.,;)\]}\s]|%\\)/.test(value)) return form === FORMS.random && /^[\w+/.=-]+$/.test(value);
  if (form > FORMS.word) return !/^[a-z\d]+(?:\.[a-z]\w*){2,}$/.test(value) || form === FORMS.random;
  const isSentence = /^[A-Z].* |\b(?:the|an?|is|be|not?|to|of|for|or|must) /.test(value);
  return !isSentence && /^[\w -]+$/.test(value);
}

/** Whether a value without quotes cannot be a variable, a type or the start of a sentence. */
function isBareSecret(value: string, form: Form, key: Key, after: string): boolean {
  if (isCode(value) || /^[=:>|]/.test(value)) return false;
  if (isEnvironment(key)) return form > FORMS.word || (/^[\w-]*[a-z\d][\w-]*$/.test(value) && !/^[,)]/.test(after));
  if (/[()[\]{},;]|\|\||&&|=[^=]/.test(value)) return false;
  if (/^[A-Za-z][\w.]*(?:Token|Key|Schema)\$?\d*$/.test(value)) return false;
  if (form === FORMS.random) return true;
  const isName = /^[a-z]+(?:_|[A-Z][a-z])\w*$/.test(value);
  if (form === FORMS.mixed) return !/^[,;](?:\r?\n|$)/.test(after) && !(isName && key.gap.includes(" ="));
  // A help text names the value in capitals.
  if (isName || !/^[\w-]*[a-z\d][\w-]*$/.test(value)) return false;
  return key.gap === "=" ? !/^[,)]/.test(after) : /^(?:[\r\n<\]\x1b]|$)/.test(after);
}

function cookiesAt(text: string, start: number): Span[] {
  const spans: Span[] = [];
  for (let pair = matchAt(COOKIE, text, start); pair; pair = matchAt(COOKIE, text, COOKIE.lastIndex)) {
    const at = pair.index + pair[0].indexOf("=") + 1;
    const isAttribute = /^(?:expires|path|domain|max-age|samesite)=/i.test(pair[0]);
    if (!isAttribute && pair[1].length >= 8 && formOf(pair[1]) >= FORMS.mixed) spans.push([at, at + pair[1].length]);
    if (at > start + 8192) break;
  }
  return spans;
}

function startsGap(first: number, second: number): boolean {
  if (first === COLON) return second !== COLON;
  if (first === COMMA) return String.fromCharCode(second) === "P"; // CloudFormation's `,ParameterValue=`.
  if (first === OPENING_BRACKET) return QUOTES.includes(second);
  return GAP_STARTS.includes(String.fromCharCode(first));
}

/** Nearly all hits end here: the name is of no secret, or only a plain word or a short value follows it. */
function admits(bytes: Buffer, at: number): boolean {
  const end = nameEnd(bytes, at);
  if (!startsGap(bytes[end], bytes[end + 1])) return false;
  const { text, kind } = nameBefore(bytes, end);
  // `find` has to read a name that is painted in part, follows an escape such as `\n`, or is a bare `key`.
  const start = end - text.length;
  if (!kind)
    return (
      bytes[end] === ESCAPE ||
      bytes[start - 1] === BACKSLASH ||
      (text.length === 3 && (bytes[end] === EQUALS || bytes[start - 1] === SPACE))
    );
  if (kind === "password" || kind === "cookie") return true;
  let value = end;
  while (value < end + LONGEST_GAP && bytes[value] >= SPACE && !isInName(bytes[value])) value++;
  if (!isInName(bytes[value]) || bytes[end] === EQUALS) return true;
  // A token is no word in lower case, unless that word leads on to it.
  let wordEnd = value;
  while (bytes[wordEnd] >= 97 && bytes[wordEnd] <= 122) wordEnd++;
  const isWord =
    wordEnd > value + 1 &&
    wordEnd - value < 12 &&
    WORD_ENDS.includes(String.fromCharCode(bytes[wordEnd])) &&
    bytes[end] !== LESS_THAN;
  return !isWord || LEADS_ON.includes(String.fromCharCode(bytes[value], bytes[value + 1], bytes[value + 2]));
}

/** The name that ends at `end` and the line before it, without colour codes: `grep --color` paints part of a name. */
function splitAtName(text: string, end: number): [before: string, name: string] {
  const line = lineBefore(text, end, 2 * LONGEST_NAME).replace(COLOUR, "");
  let start = line.length;
  while (isInName(line.charCodeAt(start - 1))) start--;
  if (line[start - 1] === "\\") start++;
  return [line.slice(0, start), line.slice(start)];
}

function readGap(text: string): Gap | undefined {
  const nameEnd = matchAt(CLOSES_NAME, text, 0)?.[0].length ?? 0;
  const sign = matchAt(SIGN, text, nameEnd + (matchAt(LEADS_TO_SIGN, text, nameEnd)?.[0].length ?? 0));
  const opening = sign && matchAt(OPENS_VALUE, text, SIGN.lastIndex);
  return opening ? { gap: text.slice(0, OPENS_VALUE.lastIndex), sign: sign[1], quote: opening[1] } : undefined;
}

/** The gap that starts at `at`, and where the value after it starts. */
function gapAt(text: string, at: number): (Gap & { end: number }) | undefined {
  const coloured = text.slice(at, at + LONGEST_GAP);
  const codes = coloured.includes("\x1b") ? [...coloured.matchAll(COLOUR)] : [];
  const found = readGap(codes.length ? coloured.replace(COLOUR, "") : coloured);
  if (!found) return undefined;
  let length = found.gap.length;
  for (const code of codes) if (code.index <= length) length += code[0].length;
  return { gap: found.gap, sign: found.sign, quote: found.quote, end: at + length };
}

function find(text: string, at: number): Span[] | undefined {
  const afterName = at + (matchAt(NAME_END, text, at)?.[0].length ?? 0);
  const found = gapAt(text, afterName);
  if (!found || !matchAt(MAY_BE_VALUE, text, found.end)) return undefined;
  const [before, name] = splitAtName(text, afterName);
  const kind =
    /^key$/i.test(name) && /[?&]$|(?:api|secret|access|license) $/i.test(before) ? "maybe" : kindOfName(name);
  if (!kind) return undefined;
  if (kind === "cookie") return cookiesAt(text, found.end);

  const key: Key = { before, name, gap: found.gap, sign: found.sign, quote: found.quote };
  const syntax = syntaxOf(key);
  if (!syntax) return undefined;
  const whole =
    kind === "password" && syntax !== "beside" && !/[?&]$/.test(before) && matchAt(WHOLE_FIELD, text, found.end)?.[0];
  if (whole && isScrambled(whole)) return [[found.end, found.end + whole.length]];
  const value = valueAt(text, found.end, key);
  if (!value || (name.endsWith("PWD") && value.startsWith("/"))) return undefined;
  // One name that is mapped to another, as in `"signingKey": "signingKey256"`.
  if (/[a-z][A-Z]/.test(name) && value.startsWith(name)) return undefined;
  const form = formOf(value);
  if (form < leastForm(kind, syntax, key, value)) return undefined;
  const end = found.end + value.length;
  const isSecret = key.quote ? isQuotedSecret(value, form) : isBareSecret(value, form, key, text.slice(end, end + 3));
  if (!isSecret) return undefined;
  const rest = !key.quote && value.length === JUDGED_CHARS ? matchAt(REST_OF_BARE, text, end)?.[0] : undefined;
  return [[found.end, end + (rest?.length ?? 0)]];
}

export const namedValue: SecretRule = { literals: STEMS, admits, find };
