// What the two rankings of a map have in common.
import type { Definition } from "../types.ts";

export interface MapFile {
  file: number;
  lineCount?: number;
  /** Set if a program or a library starts here. */
  isEntryPoint?: boolean;
}

/** A row that competes for the budget: a definition after those that enclose it, or a file by itself. */
export interface MapRow {
  file: MapFile;
  definitions: Definition[];
  score: number;
}

/** Each further definition of a file counts for less, so that the map covers more files. */
export function diminished(rows: MapRow[], factor: number): MapRow[] {
  return rows.sort((a, b) => b.score - a.score).map((row, place) => ({ ...row, score: row.score * factor ** place }));
}
