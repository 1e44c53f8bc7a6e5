// tc's own files and agents' transcripts, damaged: an answer is right or is a clear error, and an output always arrives.
import { afterEach, beforeEach, expect, test } from "bun:test";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { compress } from "../../src/compress/index.ts";
import { compact, discover } from "../../src/conversation/transcripts/index.ts";
import { list } from "../../src/store/index.ts";
import { ledgerRuns, statsOf } from "../../src/store/ledger/index.ts";
import { show } from "../../src/store/show.ts";
import { UserError } from "../../src/system/errors.ts";
import { statePaths } from "../../src/system/files.ts";
import { sourceOf, textOf } from "../memory/agent.ts";
import { damagedBytes, damagedText } from "../support/damage.ts";
import { fuzz } from "../support/fixtures.ts";
import { filesUnder, log } from "../support/outputs.ts";
import { sandbox } from "../support/tc.ts";
import { transcript } from "../transcripts/support.ts";

const { TC_HOME } = process.env;
beforeEach(() => void Object.assign(process.env, { TC_HOME: sandbox().home }));
afterEach(() => void Object.assign(process.env, { TC_HOME }));

const fileIn = (folder) => filesUnder(join(statePaths().data, folder))[0];
const damaged = (path) => fc.oneof(damagedBytes(readFileSync(path)), damagedText([readFileSync(path, "utf8")]));

test("a stored output comes back whole, or is said to be damaged", async () => {
  const { id } = await compress(log(100));
  const path = fileIn("outputs");
  const holds = async (bytes) => {
    writeFileSync(path, bytes);
    const shown = await show(id, { unrecorded: true }).catch((error) => error);
    expect(shown instanceof UserError ? shown.message : shown).toBeOneOf([
      log(100),
      `The stored output ${id} is damaged. Run its command again to replace it.`,
    ]);
  };
  await fc.assert(fc.asyncProperty(damagedBytes(readFileSync(path)), holds), fuzz(300));
}, 0);

test("a damaged journal can be listed and counted, and the next record is not lost", async () => {
  for (const lines of [100, 200, 300]) await show((await compress(log(lines), { command: "make", session: "s" })).id);
  const path = fileIn("journal");
  const holds = async (content) => {
    writeFileSync(path, content);
    rmSync(join(statePaths().data, "index"), { recursive: true, force: true });
    const { id } = await compress(log(60));
    expect((await list()).map((output) => output.id)).toContain(id);
    const figures = Bun.inspect((await statsOf(await ledgerRuns())).total);
    expect(figures).not.toMatch(/: (?:NaN|-?Infinity),/);
  };
  await fc.assert(fc.asyncProperty(damaged(path), holds), fuzz(60));
}, 0);

test("damaged memory never holds back a line that is new", async () => {
  const read = (lines) => compress(textOf(lines), { command: "cat a.ts", session: "s" });
  const lines = sourceOf(60);
  await read(lines);
  await compress(log(100), { command: "make", session: "s" });
  const path = fileIn("sessions");
  const holds = async (content, row) => {
    writeFileSync(path, content);
    const { content: shown, reason } = await read(lines.with(row, "export const changed = true;"));
    expect(shown).toContain("export const changed = true;\n");
    expect(reason).toBeOneOf(["source", "remembered"]);
  };
  await fc.assert(fc.asyncProperty(damaged(path), fc.nat(59), holds), fuzz(200));
}, 0);

test("a damaged transcript can be surveyed, and its compacted copy keeps its rows", async () => {
  const box = sandbox();
  const refused = (error) => (error instanceof UserError ? undefined : Promise.reject(error));
  const holds = async (text) => {
    const survey = await discover({ paths: [box.write("a.jsonl", text)] }).catch(refused);
    expect(Bun.inspect(survey)).not.toMatch(/: (?:NaN|-?Infinity),/);
    const copy = await compact(Buffer.from(text), { recent: 0, digests: 2, dryRun: true }).catch(refused);
    const [before, after] = [text, Buffer.concat(copy?.parts ?? [Buffer.from(text)]).toString()];
    expect(after.split("\n").length).toBe(before.split("\n").length);
    expect(after.length).toBeLessThanOrEqual(before.length + 1);
  };
  const texts = ["claude", "claude-subagent", "codex", "codex-code-mode"].map(transcript);
  await fc.assert(fc.asyncProperty(damagedText(texts), holds), fuzz(40));
}, 0);
