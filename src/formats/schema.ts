/** What a rule does to the lines that it matches. docs/settings.md describes each. */
export const ACTIONS = [
  "remove",
  "collapse",
  "label",
  "clip",
  "replace",
  "keep",
  "context",
  "heading",
  "pass",
  "summary",
  "item",
  "warning",
  "failure",
] as const;
export type Action = (typeof ACTIONS)[number];

/** Kinds of output that rules describe. Lists, diffs and data are told by their structure alone. */
export const RULE_SHAPES = ["test-report", "diagnostics", "progress", "log"] as const;
export type RuleShape = (typeof RULE_SHAPES)[number];

export interface RuleSpec {
  /** A regular expression, or several, tried on each line. Findings may capture `name`, `place`, `kind` and `message`. */
  match: string | string[];
  action: Action;
  /** A costly `match` is tried only on lines that hold one of these, of three or more bytes, in any case. Generic rules only. */
  keywords?: string[];
  /** The rule applies only if it names at least this many lines. Built-in formats only. */
  fewest?: number;
  /** What the gap marker calls these lines. */
  label?: string;
  /** The rule also covers the lines that follow, up to but without one that matches this. A heading applies to them. */
  until?: string;
  /** The lines up to `until` are quoted, so none of them is a failure. Built-in formats only. */
  quotes?: boolean;
  /** A finding also covers the lines before it, back to but without one that matches this. */
  since?: string;
  /** The rule applies only to the lines above one that matches this, back to another tool's summary. */
  before?: string;
  /** A finding's name runs on over the next lines, to the first that matches this. */
  name_until?: string;
  /** Lines of a finding that are part of its message however long it is. */
  shows?: string;
  /** Lines of a finding that are shown only in the `debug` stage. */
  hides?: string;
  /** The characters that `clip` leaves. */
  width?: number;
  /** What `replace` puts in place of each match. `$1` or `$<name>` stands for a group. */
  with?: string;
}

/** The keys of a rule, beside `match`, that hold a regular expression. */
export const RULE_PATTERNS = ["until", "since", "before", "name_until", "shows", "hides"] as const;

/** A note in place of the output, for runs that did not fail. */
export interface MessageSpec {
  match: string;
  unless?: string;
  text: string;
}

/** A built-in format or a user's filter, as written in its TOML file. */
export interface FormatSpec {
  description?: string;
  shape?: RuleShape;
  /** The format applies if the command holds one of these runs of words, such as "cargo test". */
  commands?: string[];
  /** The format applies if the output holds one of these literal strings, of three or more bytes each. */
  signatures?: string[];
  /** What the tool puts before the lines of other tools. Rules see each line without it. */
  prefix?: string;
  /** Lines that differ in every run, with a group `time` around the tool's own timing or a stack frame's address. */
  timing?: string | string[];
  rules?: RuleSpec[];
  /** Of the lines that no rule names, show only the first `head` and the last `tail`. */
  head?: number;
  tail?: number;
  messages?: MessageSpec[];
  /** A note for when the rules leave nothing to show, for runs that did not fail. */
  when_empty?: string;
}

/** The part of RegExp that rules use, so that users' patterns can run on a linear-time engine. */
export interface Pattern {
  test(text: string): boolean;
  exec(text: string): { 0: string; groups?: Record<string, string | undefined> } | null;
  /** Only users' patterns have it, since no built-in format replaces text. */
  replaceAll?(text: string, replacement: string): string;
}

/** A format ready to apply. */
export interface Format extends FormatSpec {
  name: string;
  /** Turns one of the format's regular expressions into a pattern. */
  compile(source: string): Pattern;
}
