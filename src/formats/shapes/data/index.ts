/**
 * Structured data. A reader turns JSON, a listing or a table into a tree of `Datum`; `plan` decides
 * what is kept of it, picking the records of each run in one way; the shape then marks the rows.
 */
export { carriedPage } from "./events.ts";
export { json } from "./json.ts";
export { listing } from "./listing.ts";
export { table } from "./table.ts";
