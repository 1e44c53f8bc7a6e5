// Judges a value by its form alone: how sure is it that this is a credential, and not a word, a name or code?

/** In rising order. `word` is `letmein`, `mixed` is `hunter2`, and `random` is what a generator makes. */
export const FORMS = { none: 0, word: 1, mixed: 2, random: 3 } as const;
export type Form = (typeof FORMS)[keyof typeof FORMS];

/** Variables, templates, paths, addresses and what has been blanked out already. */
const REFERENCE =
  /^(?:\\[uUx][\da-f]{2}|\$(?:[A-Z_][A-Z\d_]*|[a-z_][a-zA-Z_:.]*\d?|\d)(?!\w)|[`{<[(]|%(?:[-#+\d.]*[a-z](?![\w%])|\(|\w+%$)|[@:&*!#\\][A-Za-z_.]+$|~?\.{0,2}\/(?:[a-z_.-]{3,}|Users)(?:\/|$)|(?:~|\.\.?)\/|[A-Za-z]:\\|--?[a-z-]+(?:=|$)|[a-z+]+:\/\/|arn:|(?:[a-z\d-]+\/){3})|\$[{(]|#\{|\{\{|\{\w*\}|\*{3}|\.{3}|x{4}|X{4}|\xe2\x80[\xa2\xa6]/;
/** A regular expression or a format string. */
const PATTERN = /a-z|A-Z|0-9|\\[sdw][*+{]|^\/\^|(?:^|\W)%[sdv]\b/;
/** Words that stand where a credential would, in help texts, schemas and messages. */
const STAND_IN =
  /^(?:true|false|yes|none|null|nil|undefined|empty|unset|str(?:ing)?|text|bytes|number|integer|bool(?:ean)?|dynamic|object|unknown|required|optional|missing|invalid|incorrect|expired|enabled|disabled|default|hidden|masked|redacted|filtered|include|omit|value)$|(?:^|[ _-])your|placeholder/i;
/** A text that speaks of a credential, such as `current-password` or `X-Api-Key`. */
const SPEAKS_OF_ONE = /pass|pwd|secret|token|key|credential/i;
/** Names with a number in them: `sha256`, `Uint8Array`, `u128`, `v2`. */
const TECHNICAL_NUMBER = /(?:sha-?|md|aes-?|base|utf-?|u?int|float|pkcs|x|oauth|http|ed|[hre]s|\b[uifv])\d{1,5}/gi;
/** What may be the words of a name: `get`, `Client`, `MAX_`. */
const WORD = /[A-Z]?[a-z]{3,}|(?<![^_])[A-Z]{3,}(?![^_])/g;
const UNSPEAKABLE = /[^aeiouy]{4}|^[^aeiouy]+$|q(?!u)|j(?![aeious])|[^aeioun]x|[^aeiouyt]z|[vw][^aeiouyhnrs]/i;

function shareOfWords(text: string): number {
  const words =
    text.match(WORD)?.filter((word) => (word.length > 8 && /[A-Z]/.test(text)) || !UNSPEAKABLE.test(word)) ?? [];
  return words.join("").length / text.replace(/[_.-]/g, "").length;
}

/** Generated text keeps changing between letters and digits, or has few runs of letters that could be words. */
function isRandom(value: string): boolean {
  if (value.length < 12 || /\s/.test(value)) return false;
  const sample = value.slice(0, 128);
  if (/^(?=.*\d)(?=.*[a-f])[\da-f-]{16,}$/i.test(sample)) return true;
  const changes = sample.replace(TECHNICAL_NUMBER, "").match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)/g)?.length ?? 0;
  if (/^[a-z]+\d*(?:_[a-z]+\d*){2,}$/.test(sample)) return false;
  if (changes >= 6) return true;
  return (changes >= 2 || /^(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{16,}$/.test(sample)) && shareOfWords(sample) < 0.45;
}

/** What a password manager makes. It may hold any bracket or separator, so no syntax says where it ends. */
export function isScrambled(value: string): boolean {
  const hasEveryClass = /^(?=.*[a-z])(?=.*[A-Z])(?=.*[^\w.,;()[\]{}$-])[!-~]{12,64}$/.test(value);
  return hasEveryClass && !/^\$\{.*\}$|[A-Z_]{8}|\\/.test(value) && !PATTERN.test(value) && shareOfWords(value) < 0.25;
}

export function formOf(value: string): Form {
  if (isScrambled(value)) return FORMS.random;
  if (value.length < 4 || REFERENCE.test(value) || PATTERN.test(value) || STAND_IN.test(value)) return FORMS.none;
  if (isRandom(value)) return FORMS.random;
  const hasLetter = /[A-Za-z]/.test(value);
  const isMixed = /\d|[!@#$%^&*+=~]/.test(value.replace(TECHNICAL_NUMBER, "a")) && !/\s/.test(value);
  if (hasLetter && isMixed) return FORMS.mixed;
  return /[A-Za-z\d]/.test(value) && !SPEAKS_OF_ONE.test(value) ? FORMS.word : FORMS.none;
}

/** A call, an index or a generic type. */
const CALL = /^[&*!]*[A-Za-z_$][\w$.]*!?[([<{](?:$|\W|.*[)\]>}]|[a-z_.]+$)/;
/** `self.value`, `config?.s3.key`, `this.#secret`. */
const MEMBER = /^[&*!]*[A-Za-z_$][\w$]*(?:(?:\??\.#?|::|->)[A-Za-z_$]+\d{0,4}[A-Za-z_$]*)+(?:\W|$)/;
/** A constant, a pointer, a negation, a number in hex, a regular expression. */
const OPERAND = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[&*!_][A-Za-z_]+\d?$|^!\d$|^-?0x[\dA-Fa-f]{1,16}$|^\/.*[\\[(]/;

/** Whether text without quotes reads as an expression. Some providers' tokens have dots too. */
export function isCode(value: string): boolean {
  return CALL.test(value) || OPERAND.test(value) || (MEMBER.test(value) && !value.split(".").some(isRandom));
}
