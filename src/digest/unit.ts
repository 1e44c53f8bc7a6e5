import type { JsonDocument, JsonPick } from "./shapes/data/json.ts";

/** What a unit is promised. select.ts says how many tokens each tier may take. */
export type Tier =
  /** Failures, summaries and source. Only the host's size limit holds these back. */
  | "must"
  /** Lists, diffs, data and prose, up to the ceiling. */
  | "complete"
  /** Warnings and answers to a query, while the budget has room. */
  | "wanted"
  /** Ordinary records of data that is too large to show, up to half the budget. */
  | "example"
  /** Shown if its score is worth its tokens. */
  | "optional"
  | "hidden";

export type UnitKind =
  | "blank"
  /** A line that no rule knows. */
  | "line"
  | "noise"
  | "pass"
  | "context"
  | "heading"
  | "kept"
  | "summary"
  /** The line that opens a failure or a warning. The next kinds, down to `aside`, are the rest of it. */
  | "head"
  | "message"
  | "place"
  /** The line of source that a message points at. */
  | "quote"
  | "frame"
  | "library-frame"
  | "detail"
  /** Boilerplate, suggestions and the source around a quote. */
  | "aside"
  | "repeat"
  | "look-alike"
  /** A line of a finding that another one stands for. */
  | "folded"
  /** Part of a list or a diff, such as a match or a hunk. */
  | "entry"
  /** Part of JSON, a table or a listing. */
  | "value"
  /** A line that passes byte for byte. */
  | "source"
  /** A CI service's own line: a step's title, script or result. */
  | "step";

/** What a gap's caption says of a hidden entry. */
export interface Entry {
  /** Its file, or its folder with a closing slash. */
  path?: string;
  /** What it is counted as, such as "matches", and as how many. */
  counts?: string;
  count?: number;
  /** Why it is hidden even where there is room, such as "lock file". It may be empty. */
  foldedAs?: string;
}

/** Lines that are shown or hidden together. */
export interface Unit {
  /** Its first row. A value inside JSON has no rows, and an id past the last row. */
  readonly id: number;
  readonly rows: readonly number[];
  readonly kind: UnitKind;
  readonly tier: Tier;
  /** The ids of the units that it cannot be read without, such as its file's name or its record's id. */
  readonly requires: readonly number[];
  /** How it compares with others of its tier before anything is scored, in log-odds. */
  readonly prior: number;
  /** The format or shape that marked it. */
  readonly owner?: string;
  /** What a gap's caption may call it. */
  readonly label?: string;
  /** What each row prints in place of its text. An empty form prints nothing, since an earlier form has its words. */
  readonly forms?: readonly (string | undefined)[];
  /** Whether its forms leave out text that stands nowhere else. */
  readonly isShortened?: boolean;
  /** Text that was factored out, such as a path. It is printed above the first unit that has it. */
  readonly heading?: string;
  /** The characters that each row is clipped to, where that is not the usual width. */
  readonly width?: number;
  /** Its cost, where its rows do not tell it. */
  readonly tokens?: number;
  readonly entry?: Entry;
  readonly document?: JsonDocument;
  readonly pick?: JsonPick;
}

/** A part's units by id. Each row holds the unit that it belongs to, so a unit of many rows stands there many times. */
export type Units = readonly Unit[];

/** tc's own words about the rows from `first` to `last`. They are printed after the last of those that is shown. */
export interface Note {
  text: string;
  first: number;
  last: number;
  /** The unit that brings the note with it. Without one, the note is printed if any of its rows is hidden. */
  unit?: number;
}

const NONE: readonly number[] = [];

/** Every unit has every field, which keeps property access fast. */
export function unitOf(rows: readonly number[], kind: UnitKind, tier: Tier, fields: Partial<Unit> = {}): Unit {
  return {
    id: fields.id ?? rows[0],
    rows,
    kind,
    tier,
    requires: fields.requires ?? NONE,
    prior: fields.prior ?? 0,
    owner: fields.owner,
    label: fields.label,
    forms: fields.forms,
    isShortened: fields.isShortened,
    heading: fields.heading,
    width: fields.width,
    tokens: fields.tokens,
    entry: fields.entry,
    document: fields.document,
    pick: fields.pick,
  };
}

/** Replaces a one-row unit in a step's own list with a changed copy. */
export function revise(units: Unit[], row: number, changes: Partial<Unit>): void {
  const unit = units[row];
  if (unit?.rows.length === 1) units[row] = { ...unit, ...changes };
}

/** Has the unit of `row` bring that of `companion` along. */
export function link(units: Unit[], row: number, companion: number): void {
  revise(units, row, { requires: [...units[row].requires, units[companion].id] });
}

/** Whether the unit is ordinary text: no rule has named it, or only as context. */
export function isLoose(unit?: Unit): boolean {
  const kind = unit?.kind;
  return kind === "line" || kind === "context" || kind === "look-alike" || kind === "repeat";
}

export const isStructured = (unit?: Unit): boolean => unit?.kind === "entry" || unit?.kind === "value";
