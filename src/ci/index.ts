/**
 * Says why a CI job failed. `readLogs` opens what a service hands out and `recordCommand` makes a log of a command;
 * `summariseLogs` takes logs through the digest, and `printReports` lays the result out. `learnFilter` keeps what
 * passing runs print as a filter. Finding the failing step is the digest's work, in digest/ci.
 */
export { forgetFilter, type Learned, learnFilter } from "./learn.ts";
export { printReports } from "./print.ts";
export { readLogs } from "./read.ts";
export { recordCommand } from "./record.ts";
export { summariseLogs } from "./summarise.ts";
export * from "./types.ts";
