import type { Limits } from "../limits.ts";
import { indentOf } from "../lines.ts";
import type { Part } from "../split/part.ts";
import { type Tier, type Unit, type UnitKind, unitOf } from "../unit.ts";
import type { Finding } from "./finding.ts";

/** Under the host's size limit, units that must be shown go in this order. A message's first line comes first. */
export const Precedence = { Summary: 4, Head: 3, Message: 1, Other: 0 } as const;

/** The mark step's working state: what it knows so far of each row that no shape has claimed. */
export class Draft {
  readonly size: number;
  readonly kinds: UnitKind[];
  readonly tiers: Tier[];
  readonly priors: Float32Array;
  readonly labels: (string | undefined)[];
  readonly owners: (string | undefined)[];
  readonly findings: Finding[] = [];
  /** What few rows have: a form, a width, or rows that they require. */
  private readonly extras = new Map<number, Partial<Unit>>();

  /** `texts` are the rows as rules see them. `claimed` has the shapes' units, by id. */
  constructor(
    readonly part: Part,
    readonly texts: readonly string[],
    readonly limits: Limits,
    private readonly claimed: readonly (Unit | undefined)[],
  ) {
    this.size = texts.length;
    this.kinds = texts.map((text, row) => claimed[row]?.kind ?? (indentOf(text) < 0 ? "blank" : "line"));
    this.tiers = this.kinds.map((kind) => (kind === "line" ? "optional" : "hidden"));
    this.priors = new Float32Array(this.size);
    this.labels = new Array(this.size).fill(undefined);
    this.owners = new Array(this.size).fill(undefined);
  }

  isClaimed(row: number): boolean {
    return this.claimed[row] !== undefined;
  }

  mark(row: number, kind: UnitKind, tier: Tier, prior = 0): void {
    this.kinds[row] = kind;
    this.tiers[row] = tier;
    this.priors[row] = prior;
  }

  hide(row: number, label?: string, owner?: string): void {
    if (this.kinds[row] !== "blank") this.mark(row, "noise", "hidden");
    this.labels[row] = label;
    this.owners[row] = owner ?? this.owners[row];
  }

  extend(row: number, fields: Partial<Unit>): void {
    this.extras.set(row, { ...this.extras.get(row), ...fields });
  }

  link(row: number, companion: number): void {
    this.extend(row, { requires: [...(this.extras.get(row)?.requires ?? []), companion] });
  }

  units(): Unit[] {
    const units = this.claimed.slice() as Unit[];
    for (let row = 0; row < this.size; row++) {
      if (units[row]) continue;
      const fields = { prior: this.priors[row], label: this.labels[row], owner: this.owners[row] };
      const extras = this.extras.get(row);
      units[row] = unitOf([row], this.kinds[row], this.tiers[row], extras ? { ...fields, ...extras } : fields);
    }
    return units;
  }
}
