import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES } from "../support/tc.ts";

export const fixture = (name) => readFileSync(join(FIXTURES, "ci", `${name}.txt`), "utf8");

export const FAILED = "##[error]Process completed with exit code 1.";

/** A GitHub job's log, from each step's command and the lines that it printed. */
export function githubLog(steps) {
  const lines = Object.entries(steps).flatMap(([command, output]) => [
    `##[group]Run ${command}`,
    command,
    "shell: /usr/bin/bash -e {0}",
    "##[endgroup]",
    ...output,
  ]);
  return ["Current runner version: '2.330.0'", ...lines, "Cleaning up orphan processes"]
    .map((line) => `2026-03-02T09:14:00.1234567Z ${line}\n`)
    .join("");
}
