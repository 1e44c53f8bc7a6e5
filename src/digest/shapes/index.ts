/**
 * A `Shape` claims rows by their structure, whichever tool printed them: git/ has diffs, logs and blame, lists/ has
 * matches, paths and trees, and data/ has JSON, listings and tables.
 */
import type { Format } from "../../formats/schema.ts";
import type { Limits } from "../limits.ts";
import type { ScannedLines } from "../scan/scanned-lines.ts";
import type { DigestOptions } from "../types.ts";
import type { Note, Unit } from "../unit.ts";
import { json } from "./data/json.ts";
import { listing } from "./data/listing.ts";
import { table } from "./data/table.ts";
import { blame } from "./git/blame.ts";
import { commitLog } from "./git/commit-log.ts";
import { diff } from "./git/diff.ts";
import { diffstat } from "./git/diffstat.ts";
import { longListing } from "./lists/long-listing.ts";
import { matchList } from "./lists/match-list.ts";
import { pathList } from "./lists/path-list.ts";
import { tree } from "./lists/tree.ts";

export interface ShapeInput {
  lines: ScannedLines;
  texts: readonly string[];
  options: DigestOptions;
  limits: Limits;
  /** The formats that were recognised. */
  formats: readonly Format[];
  /** The units of the shapes before this one, by id. Its length is the next id for a unit without rows. */
  claimed: readonly (Unit | undefined)[];
  isFree(row: number): boolean;
}

export interface Claim {
  units: Unit[];
  notes?: Note[];
}

export interface Shape {
  name: string;
  /** Makes units of the free rows that have this shape. It must be quick to decline. */
  read(input: ShapeInput): Claim | undefined;
}

/** In the order in which they get to claim rows, which is before the formats' rules. */
export const SHAPES: readonly Shape[] = [
  blame,
  commitLog,
  diff,
  json,
  diffstat,
  longListing,
  tree,
  matchList,
  table,
  pathList,
  listing,
];
