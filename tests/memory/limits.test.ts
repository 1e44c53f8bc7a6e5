import { expect, test } from "bun:test";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { TC } from "../support/tc.ts";
import { agent, sourceOf, textOf } from "./agent.ts";

const file = textOf(sourceOf(120));
const folderOf = ({ home }) => join(home, ".local/share/tc/sessions");
const logOf = (context) => join(folderOf(context), readdirSync(folderOf(context))[0]);

function afterOneRead() {
  const context = agent();
  context.see("cat a.ts", file);
  return context;
}

test("with no session, or with memory or the store off, nothing is remembered", () => {
  const context = agent();
  for (let call = 0; call < 2; call++) {
    expect(context.tc(["pipe", "--cmd", "cat a.ts"], { input: file }).stdout).toBe(file);
    for (const env of [{ TC_MEMORY: "0" }, { TC_STORE: "0" }])
      expect(context.see("cat a.ts", file, [], env).content).toBe(file);
    expect(context.see("cat a.ts", file, ["--dry-run"]).content).toBe(file);
  }
  expect(existsSync(folderOf(context))).toBe(false);
});

test("another session has its own memory", () => {
  expect(afterOneRead().tc(["pipe", "--cmd", "cat a.ts", "--session", "two"], { input: file }).stdout).toBe(file);
});

test.each(["--lossless", "--raw", "--user-input"])("%s sends the content", (option) => {
  expect(afterOneRead().see("cat a.ts", file, [option]).content).toBe(file);
});

test("what tc show prints is never a reference", () => {
  expect(afterOneRead().see("tc show 7f3a91c2", file).content).toBe(file);
});

test("memory is owner-only, holds no line's text, and goes with tc gc --all", () => {
  const context = afterOneRead();
  expect([logOf(context), folderOf(context)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  expect(readFileSync(logOf(context), "utf8")).not.toMatch(/price|cat |"one"/);
  context.tc(["gc", "--all"]);
  expect(existsSync(folderOf(context))).toBe(false);
});

test("a read expires after an hour", () => {
  const context = afterOneRead();
  const entry = JSON.parse(readFileSync(logOf(context), "utf8"));
  writeFileSync(logOf(context), `${JSON.stringify({ ...entry, time: entry.time - 3_601_000 })}\n`);
  expect(context.see("cat a.ts", file).content).toBe(file);
});

test("a read expires after much other output, and a reference does not renew it", () => {
  const { see } = afterOneRead();
  see("cat b.ts", textOf(sourceOf(1800, "b")));
  expect(see("cat a.ts", `${file}// one\n`).reason).toBe("remembered");
  see("cat c.ts", textOf(sourceOf(1800, "c")));
  expect(see("cat a.ts", `${file}// two\n`).compressed).toBe(false);
});

test("a read that the host cut is not referred to", () => {
  const { see } = agent();
  see("cat a.ts", file, ["--max-chars", "2000"]);
  expect(see("cat a.ts", file).content).toBe(file);
});

test.each([
  ["damaged", (log) => appendFileSync(log, "{oops\n")],
  ["of another shape", (log) => appendFileSync(log, `{"serial":1,"time":${Date.now()},"lines":7}\nnull\n`)],
  ["full", (log) => appendFileSync(log, '{"fetch":{"id":"7f3a91c2"}}\n'.repeat(50_000))],
])("memory that is %s sends the content, and then works again", (_, spoil) => {
  const context = afterOneRead();
  spoil(logOf(context));
  expect(context.see("cat a.ts", file).content).toBe(file);
  expect([1, 2].map(() => context.see("cat a.ts", file).reason)).toContain("remembered");
});

test("memory that cannot be written sends the content", () => {
  const context = afterOneRead();
  const log = logOf(context);
  rmSync(log);
  mkdirSync(log);
  for (let call = 0; call < 2; call++) expect(context.see("cat a.ts", file).content).toBe(file);
});

test("parallel calls are all remembered", async () => {
  const { see, env, cwd } = agent();
  const files = Array.from({ length: 12 }, (_, index) => [`cat f${index}.ts`, textOf(sourceOf(60, `f${index}_`))]);
  const start = ([command, text]) =>
    Bun.spawn([TC, "pipe", "--session", "one", "--cmd", command], {
      env,
      cwd,
      stdin: Buffer.from(text),
      stdout: "ignore",
    });
  await Promise.all(files.map(start).map(({ exited }) => exited));
  expect(files.map(([command, text]) => see(command, text).reason)).toEqual(files.map(() => "remembered"));
});

test("an output of very many lines does not fill the log", () => {
  const context = agent();
  const blank = "\n".repeat(200_000);
  expect(context.see("cat a.ts", blank).content).toBe(blank);
  expect(statSync(logOf(context)).size).toBeLessThan(1000);
});
