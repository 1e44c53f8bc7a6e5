import { type Folds, foldLines } from "../../kernel/index.ts";
import { hasTimestamp } from "../lines.ts";
import type { Finding } from "../mark/finding.ts";
import type { MarkedPart } from "../mark/index.ts";
import { isLoose, revise, type Unit } from "../unit.ts";

const VALUES = /'[^']*'|"[^"]*"|`[^`]*`|‘[^‘’]*’|(?<![^\s'"`’])[^\s\d]{0,200}\d\S*/g;

/** Findings of which one is shown, and a note names the others. */
export interface Group {
  shown: Finding;
  others: readonly Finding[];
  /** `more` is for failures that have nothing in common but that they do not fit the host's limit. */
  relation: "same" | "same cause" | "similar" | "more";
  /** About how long the note may be. */
  chars: number;
}

/** The fold step's working state. It starts from a copy of the marked units. */
export class Folding {
  readonly units: Unit[];
  readonly groups: Group[] = [];
  /** For each finding that is hidden, the one that stands for it. */
  readonly foldedInto = new Map<Finding, Finding>();
  /** The findings that only say again what another says. */
  readonly restatements = new Set<Finding>();
  private cachedFolds?: Folds;

  constructor(readonly marked: MarkedPart) {
    this.units = marked.units.slice();
  }

  /** The templates of the ordinary lines and of the findings' heads. */
  get folds(): Folds {
    const { texts, units } = this.marked;
    this.cachedFolds ??= foldLines(
      texts.map((text, row) => (isLoose(units[row]) || units[row].kind === "head" ? text : "")),
    );
    return this.cachedFolds;
  }

  hideBehind(finding: Finding, shown: Finding): void {
    this.foldedInto.set(finding, shown);
    // The reader of a CI log cannot ask for more as cheaply as an agent can, so there the score decides.
    const tier = this.marked.part.job ? "optional" : "hidden";
    for (let row = finding.first; row <= finding.last; row++)
      if (this.units[row].kind !== "blank" && this.units[row].kind !== "step")
        revise(this.units, row, { kind: "folded", tier, prior: 0 });
  }

  group([shown, ...others]: readonly Finding[], relation: Group["relation"], chars: number): void {
    if (!others.length) return;
    for (const finding of others) this.hideBehind(finding, shown);
    this.groups.push({ shown, others, relation, chars });
  }

  /** Whether it is an entry of a log, and not a tool's report. */
  isLogged({ head, name }: Finding): boolean {
    return !name && hasTimestamp(this.marked.part.lines.texts[head]);
  }

  /** Equal for findings that differ only in their values. */
  kindOf(finding: Finding): string {
    if (finding.kind) return finding.kind;
    if (this.isLogged(finding)) return `${this.folds.templates[finding.head]} ${finding.origin ?? finding.place}`;
    return finding.cause.replace(VALUES, "");
  }
}
