/**
 * The code that formats have in common. A `Shape` claims rows by their structure: git/ has diffs, logs and blame,
 * lists/ has matches, paths and trees, and data/ has JSON, listings and tables. reports/ reads the failures, warnings
 * and traces that the formats' rules open. All of them only mark the `Sheet`.
 */

import type { Sheet } from "../sheet.ts";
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
