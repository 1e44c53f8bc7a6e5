// A run of records seen by column.
import { childrenOf, type Datum } from "./datum.ts";

/** Keys that are really ids would otherwise make a column each. */
const MOST_COLUMNS = 400;
const SAMPLED_CELLS = 300;
const WITH_DIGITS = /[A-Za-z]*\d[\dA-Za-z]*/g;
const TEMPLATE_CHARS = 120;

/** The scalars that stand at one path in the records. */
export class Column {
  readonly cells: Datum[] = [];
  /** The index of each cell's record. */
  readonly records: number[] = [];
  readonly below = new Map<string, Column>();
  private cachedGroups?: Map<string, number[]> | null;

  constructor(
    readonly key: string,
    readonly depth: number,
  ) {}

  /** Evenly spread values. */
  get sample(): string[] {
    const step = Math.max(1, this.cells.length / SAMPLED_CELLS);
    const count = Math.min(SAMPLED_CELLS, this.cells.length);
    return Array.from({ length: count }, (_, index) => this.cells[Math.floor(index * step)].value);
  }

  /** The indices of the cells by value, or nothing if most values differ. */
  get categories(): Map<string, number[]> | undefined {
    if (this.cachedGroups === undefined) this.cachedGroups = this.groupedBy((value) => value) ?? null;
    return this.cachedGroups ?? undefined;
  }

  /** The indices of the cells by class, or nothing if there are too many classes to tell a rare one. */
  groupedBy(classOf: (value: string) => string): Map<string, number[]> | undefined {
    const { sample, cells } = this;
    if (new Set(sample.map(classOf)).size > Math.max(4, Math.min(40, sample.length / 3))) return undefined;
    const groups = new Map<string, number[]>();
    for (let index = 0; index < cells.length; index++) {
      const name = classOf(cells[index].value);
      const group = groups.get(name);
      if (group) group.push(index);
      else groups.set(name, [index]);
    }
    return groups;
  }
}

/** The value without its numbers and ids. */
export function templateOf(value: string): string {
  return value.slice(0, TEMPLATE_CHARS).replace(WITH_DIGITS, "#");
}

/** The columns that hold scalars. The elements of a list inside a record share one path. */
export function columnsOf(records: readonly Datum[]): Column[] {
  const columns = [new Column("", 0)];
  const visit = (datum: Datum, column: Column, record: number): void => {
    if (!datum.children || datum.value) {
      column.cells.push(datum);
      column.records.push(record);
    }
    for (const child of childrenOf(datum)) {
      let below = datum.isList ? column : column.below.get(child.key);
      if (!below) {
        if (columns.length >= MOST_COLUMNS && (column.depth > 0 || column.below.size >= MOST_COLUMNS)) continue;
        below = new Column(child.key, column.depth + 1);
        column.below.set(child.key, below);
        columns.push(below);
      }
      visit(child, below, record);
    }
  };
  for (let index = 0; index < records.length; index++) visit(records[index], columns[0], index);
  return columns.filter((column) => column.cells.length);
}
