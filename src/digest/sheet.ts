import type { Format } from "../formats/schema.ts";
import { type Folds, foldLines, rankLines } from "../kernel/index.ts";
import { type Limits, limitsOf } from "./limits.ts";
import type { Page } from "./page.ts";
import type { DigestOptions } from "./types.ts";

/** A word that a tenth of the lines have scores about this. A best match below it is no answer. */
const WEAK_SCORE = 3;

/** What a row is. */
export const Role = {
  Unknown: 0,
  Blank: 1,
  Noise: 2,
  Pass: 3,
  Context: 4,
  Heading: 5,
  Kept: 6,
  Summary: 7,
  /** The line that opens a failure or a warning. */
  Head: 8,
  /** The rest of a failure or a warning. */
  Body: 9,
  /** Part of a list, a diff or data, whose shape has rated it. */
  Structured: 10,
} as const;

/** How much the reader needs a row. The planner takes rows in this order. */
export const Worth = {
  Summary: 100,
  Failure: 95,
  Message: 90,
  /** From here up, rows are shown whatever the budget. A shape rates a list so once it knows that it fits the ceiling. */
  Listed: 80,
  Ending: 70,
  Warning: 60,
  Alarming: 50,
  Detail: 45,
  Rare: 40,
  Unknown: 30,
  Context: 20,
  /** Rows below this are hidden however much budget is left. */
  Floor: 15,
  Aside: 10,
  Repeat: 5,
  Noise: 0,
} as const;

/** A failure, a warning or an item such as a planned change, with the rows that belong to it. */
export interface Finding {
  isFailure: boolean;
  isItem: boolean;
  /** What a gap marker calls it. */
  label: string;
  format: Format;
  head: number;
  first: number;
  last: number;
  /** The row, such as a file's name, under which it stands. */
  heading?: number;
  name?: string;
  place?: string;
  /** The tool's own class for it, such as a lint rule. */
  kind?: string;
  /** What the head says beside the name and place. */
  headline: string;
  /** The other rows that say what went wrong. */
  messageRows: number[];
  /** Where it was thrown, if that is not `place`. */
  origin?: string;
  frameCount: number;
  /** Equal for findings with one cause. */
  cause: string;
  /** The finding whose note names this one. */
  foldedInto?: Finding;
  /** Whether it only says again what `foldedInto` says. */
  isRestatement?: boolean;
}

/** tc's own words, printed in brackets after the last shown row from `first` to `last`. */
export interface Note {
  text: string;
  first: number;
  last: number;
}

/** A part of a list, a log or a diff that is shown or hidden as a whole, such as a match or a hunk. */
export interface Item {
  /** In order. */
  rows: number[];
  /** Rows elsewhere whose text this item's forms include. */
  echoes?: number[];
  /** What a gap marker counts it as, such as "matches", and as how many. */
  unit?: string;
  count?: number;
  /** Its file, or its folder with a closing slash. */
  path?: string;
  /** The item that it cannot be read without. */
  parent?: Item;
  /** How likely the reader is to want it, beside what its path says. The default is 1. */
  weight?: number;
  /** Why it is hidden even where there is room, such as "lock file". It may be empty. */
  foldedAs?: string;
}

/** The marks on a page. Formats and shapes write them, the planner and the renderer read them. */
export class Sheet {
  readonly size: number;
  readonly limits: Limits;
  /** The rows as rules see them: without a launcher's prefix. */
  readonly texts: string[];
  readonly roles: Uint8Array;
  readonly worths: Float32Array;
  /** What a gap marker calls each row. */
  readonly labels: (string | undefined)[];
  /** The format or shape that marked each row. */
  readonly owners: (string | undefined)[];
  /** The formats that were recognised, without the generic one. */
  formats: readonly Format[] = [];
  readonly findings: Finding[] = [];
  /** Rows that must be shown with a row, such as its file's name. */
  readonly needs = new Map<number, number[]>();
  /** By the row that they are shown with. */
  readonly notes = new Map<number, Note>();
  /** A row's text without what is factored out. An empty form prints nothing, not even a gap. */
  readonly forms = new Map<number, string>();
  /** The last row that a row's form stands for, where that is a later one. */
  readonly spans = new Map<number, number>();
  /** For a form that also stands for rows elsewhere: the text of all of them. */
  readonly sources = new Map<number, string>();
  /** The rows whose form leaves out text that stands nowhere else. */
  readonly shortened = new Set<number>();
  /** Factored-out text, such as a path, printed above a shown row without the lines that the heading before it began with. */
  readonly headings = new Map<number, string>();
  /** A separator by which a row continues the printed line of the row before it, under the same heading. */
  readonly joins = new Map<number, string>();
  /** The characters that a row is clipped to, where that is not the usual width. */
  readonly widths = new Map<number, number>();
  /** What the marker of any gap that holds the row says, in place of a label. */
  readonly captions = new Map<number, string>();
  /** The parts of all lists, logs and diffs, which share one ceiling. */
  readonly items: Item[] = [];
  /** What a search command looked for. Long lines are clipped around it. */
  soughtWords: readonly string[] = [];
  /** Rows that answer a guessed query, best first. They may be added to the plan, but displace nothing. */
  readonly guesses: number[] = [];
  /** The tokens that the planner may spend. */
  allowance: number;
  private cachedFolds?: Folds;
  private cachedRelevance?: Float32Array;

  constructor(
    readonly page: Page,
    readonly options: DigestOptions,
    formatBudget?: number,
  ) {
    this.size = page.texts.length;
    this.limits = limitsOf(options, formatBudget);
    this.allowance = this.limits.budget;
    this.texts = page.texts.slice();
    this.roles = new Uint8Array(this.size);
    this.worths = new Float32Array(this.size);
    this.labels = new Array(this.size);
    this.owners = new Array(this.size);
  }

  get folds(): Folds {
    this.cachedFolds ??= foldLines(this.texts);
    return this.cachedFolds;
  }

  /** Per row, how well it answers the query, from 0 to 1. */
  get relevance(): Float32Array {
    if (!this.cachedRelevance) {
      const scores = this.options.query ? rankLines(this.texts, this.options.query) : new Float32Array(this.size);
      const best = scores.reduce(
        (most, score) => Math.max(most, score),
        Math.min(WEAK_SCORE, Math.log(this.size + 1) / 2),
      );
      this.cachedRelevance = scores.map((score) => score / best);
    }
    return this.cachedRelevance;
  }

  /** Whether the run is known to have failed. Exit status 0 proves nothing. */
  get hasFailed(): boolean {
    return Boolean(this.options.exitCode) || this.findings.some((finding) => finding.isFailure);
  }

  /** Whether the row is ordinary text: no rule has named it, or only as context. */
  isLoose(row: number): boolean {
    return this.roles[row] === Role.Unknown || this.roles[row] === Role.Context;
  }

  /** Whether a user's filter marked the row. */
  isFiltered(row: number): boolean {
    return this.options.filters?.some(({ name }) => name === this.owners[row]) ?? false;
  }

  rate(row: number, worth: number, label?: string): void {
    this.worths[row] = worth;
    this.labels[row] = label;
  }

  raise(row: number, worth: number): void {
    this.worths[row] = Math.max(this.worths[row], worth);
  }

  need(row: number, companion: number): void {
    const companions = this.needs.get(row);
    if (companions) companions.push(companion);
    else this.needs.set(row, [companion]);
  }

  /** Takes the rows from `first` to `last` away from the formats' rules, for a shape to rate. */
  claim(first: number, last: number, shape: string): void {
    this.roles.fill(Role.Structured, first, last + 1);
    this.owners.fill(shape, first, last + 1);
  }
}
