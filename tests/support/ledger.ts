import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { idIn } from "./tc.ts";

export const DAY_MS = 86_400_000;

const journalOf = (box) => join(box.home, ".local", "share", "tc", "journal");

export const statsIn = (box, args = [], options = {}) =>
  JSON.parse(box.tc(["stats", "--json", ...args], options).stdout);

/** Routine lines, one error and a summary. */
export function checkOutput(lines, error = "error: item 7 has no price (src/catalogue.c:42)") {
  const routine = Array.from({ length: lines }, (_, index) => `checked item ${index + 1} of the catalogue\n`);
  return `${routine.join("")}${error}\nfinished with status 1\n`;
}

/** Digests `input` as the output of a failed command. */
export function pipeThrough(box, input, command = "./check", args = []) {
  const { stdout } = box.tc(["pipe", "--cmd", command, "--exit-code", "1", ...args], { input });
  return { digest: stdout, id: idIn(stdout) };
}

export function recordsIn(box) {
  const lines = readdirSync(journalOf(box)).flatMap((name) =>
    readFileSync(join(journalOf(box), name), "utf8").split("\n"),
  );
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Replaces the journal, which is how a test comes by records of other days. Those not given are a plain digest's. */
export function writeRecords(box, records) {
  const usual = { kind: "output", via: "run", project: box.cwd, format: "generic", reason: "digested" };
  const counts = { tokensBefore: 1000, tokensHost: 1000, tokensAfter: 100 };
  const lines = records.map((record) => `${JSON.stringify({ time: Date.now(), ...usual, ...counts, ...record })}\n`);
  rmSync(journalOf(box), { recursive: true, force: true });
  box.write(join(journalOf(box), `${crypto.randomUUID()}.jsonl`), lines.join(""));
}
