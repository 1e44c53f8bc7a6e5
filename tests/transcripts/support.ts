import { expect } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES } from "../support/tc.ts";

export const transcript = (name) => readFileSync(join(FIXTURES, "transcripts", `${name}.jsonl`), "utf8");
export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
export const rowsIn = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** What `./check LINES 0` prints. */
export const routine = (lines) =>
  `${Array.from({ length: lines }, (_, n) => `checked item ${n + 1} of the catalogue\n`).join("")}finished with status 0\n`;

/** The same file as people save it. */
export const SAVED_AS = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a BOM": (text) => `\ufeff${text}`,
  "blank rows": (text) => `\n${text.replaceAll("\n", "\n \n")}`,
  "no last line end": (text) => text.trimEnd(),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

export function discovered(box, args = [], options = {}) {
  const run = box.tc(["discover", "--json", ...args], options);
  expect(run).toMatchObject({ status: 0, stderr: "" });
  return JSON.parse(run.stdout);
}
