// Makes labelled searches from repositories' history: the subject of a commit that fixed one source file, asked of
// the tree before it. Prints one case a line, for fit.ts.
//   bun tests/bench/search/history.ts CLONES CASES_EACH OWNER/NAME…
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { roleOf, syntaxOf } from "../../../src/code/index/files.ts";
import type { Case } from "./cases.ts";

const COMMITS_READ = 6000;
const FEWEST_WORDS = 4;
const MOST_LINES = 20;
/** A shorter line, such as `return nil`, could be shown by chance. */
const SHORTEST_LINE = 20;
const NO_TEXT = Buffer.alloc(0);

const isSource = (path: string): boolean =>
  roleOf(path, NO_TEXT) === "source" && !["plain", "markdown"].includes(syntaxOf(path, NO_TEXT));

/** The subject without `fix(scope):`, which often names the folder, and without issue numbers. */
const queryOf = (subject: string): string =>
  subject
    .replace(/^(?:\w+(?:\(.*?\))?!?:|fix(?:e[sd])?\b)\s*/i, "")
    .replace(/[(,]?\s*(?:(?:fixe[sd]|closes|refs?) )?#\d+\)?/gi, "")
    .trim();

/** The lines that a diff with no context removes, and those on both sides of what it only adds. */
function changedLines(diff: string, before: string): string[] {
  const lines = before.split("\n").map((line) => line.trim());
  const changed = Array.from(diff.matchAll(/^@@ -(\d+)(?:,(\d+))?/gm)).flatMap(([, start, count = "1"]) =>
    lines.slice(Math.max(0, Number(start) - 1), Number(start) - 1 + (Number(count) || 2)),
  );
  return changed.filter((line) => line.length >= SHORTEST_LINE && before.indexOf(line) === before.lastIndexOf(line));
}

function* casesOf(repo: string, clones: string): Generator<Case> {
  const git = (...args: string[]): string =>
    execFileSync("git", ["-C", join(clones, repo.replace("/", "+"), "repo"), ...args], {
      encoding: "utf8",
      maxBuffer: 1 << 30,
    });
  const log = git("log", `-${COMMITS_READ}`, "--no-merges", "--no-renames", "--name-status", "--format=%x00%h %P %s");
  for (const entry of log.split("\0").slice(1)) {
    const [, id, commit, subject = ""] = /^(\w+) (\w+) (.*)/.exec(entry) ?? [];
    const sources = Array.from(entry.matchAll(/^(\w)\t(.+)/gm)).filter(([, , path]) => isSource(path));
    const query = queryOf(subject);
    if (!/\bfix/i.test(subject) || /typo|lint|revert/i.test(subject)) continue;
    if (sources.length !== 1 || sources[0][1] !== "M" || query.split(" ").length < FEWEST_WORDS) continue;
    const path = sources[0][2];
    const lines = changedLines(git("diff", "-U0", commit, id, "--", path), git("show", `${commit}:${path}`));
    if (lines.length && lines.length <= MOST_LINES)
      yield { id, source: "history", repo, commit, query, files: [path], lines };
  }
}

const [clones, count, ...repos] = process.argv.slice(2);
for (const repo of repos) {
  for (const item of casesOf(repo, clones).take(Number(count))) console.log(JSON.stringify(item));
}
