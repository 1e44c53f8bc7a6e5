import type { Sheet } from "../../digest/sheet.ts";
import { blame } from "./blame.ts";
import { commitLog } from "./commit-log.ts";
import { json, listing, table } from "./data/index.ts";
import { diff } from "./diff.ts";
import { diffstat } from "./diffstat.ts";
import { longListing } from "./long-listing.ts";
import { matchList } from "./match-list.ts";
import { pathList } from "./path-list.ts";
import { tree } from "./tree.ts";

/** A kind of output that is told by its structure, whichever tool printed it. */
export interface Shape {
  name: string;
  /** Claims and rates each run of unclaimed rows that has this shape. It must be quick to decline. */
  mark(sheet: Sheet): void;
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
