import { expect, test } from "bun:test";
import { existsSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { ALL, dataOf, fileOf, filesUnder, log } from "../support/outputs.ts";
import { idIn, sandbox } from "../support/tc.ts";

const HOUR = 3600;
const WEEK = 7 * 24 * HOUR;
const age = (path, seconds) => utimesSync(path, Date.now() / 1000 - seconds, Date.now() / 1000 - seconds);
const outputsOf = (box) => filesUnder(join(dataOf(box), "outputs")).filter((path) => path.endsWith(".zst"));

/** Files where outputs would be, each a second older than the last. */
function fill(box, count, bytes, seconds) {
  return Array.from({ length: count }, (_, at) => {
    const path = box.write(fileOf(box, Bun.hash.xxHash32(`${at}`).toString(16).padStart(8, "0")), Buffer.alloc(bytes));
    age(path, seconds + at);
    return path;
  });
}

test("an ordinary call removes what has expired, once an hour", () => {
  const box = sandbox();
  const [old, recent] = ["a", "b"].map((tag) => idIn(box.tc(["pipe"], { input: log(500, tag) }).stdout));
  age(fileOf(box, old), WEEK + HOUR);
  age(fileOf(box, recent), WEEK - HOUR);
  const orphan = box.write(join(dataOf(box), "drafts", "99999999-x"), "");
  age(orphan, 2 * HOUR);
  box.tc(["pipe"], { input: "hi\n" });
  expect(outputsOf(box)).toHaveLength(2);
  age(join(dataOf(box), "pruning.json"), 1);
  box.tc(["pipe"], { input: "hi\n" });
  expect([outputsOf(box), existsSync(orphan)]).toEqual([[fileOf(box, recent)], false]);
  expect(box.tc(["show", old]).stderr).toContain("expired");
  expect(box.tc(["list"]).stdout).not.toContain(old);
});

test("an idle draft stays for as long as its writer lives", async () => {
  const box = sandbox();
  const writer = Bun.spawn(["sleep", "60"]);
  const draft = box.write(join(dataOf(box), "drafts", `${writer.pid}-x`), "");
  age(draft, 2 * HOUR);
  box.tc(["gc"]);
  const stayed = existsSync(draft);
  writer.kill();
  await writer.exited;
  box.tc(["gc"]);
  expect([stayed, existsSync(draft)]).toEqual([true, false]);
});

test("ordinary calls bring a store down to its size, oldest first", () => {
  const box = sandbox();
  const files = fill(box, 600, 5000, HOUR);
  for (let call = 0; call < 10; call++) box.tc(["pipe"], { input: "hi\n", env: { TC_RETENTION_MB: "1" } });
  const bytes = outputsOf(box).reduce((sum, path) => sum + statSync(path).size, 0);
  expect(bytes).toBeWithin(900_000, 2 ** 20);
  expect([files.slice(0, 100).every(existsSync), files.slice(-200).some(existsSync)]).toEqual([true, false]);
});

test("one call looks at a small part of a large store, and never opens the index", () => {
  const box = sandbox();
  const count = ALL ? 100_000 : 3000;
  fill(box, count, 1, 2 * WEEK);
  box.tc(["pipe"], { input: log() });
  expect(count - outputsOf(box).length).toBeWithin(1, 700);
  expect(existsSync(join(dataOf(box), "index"))).toBe(false);
});

test("gc applies the size limit exactly, but spares an id that was just printed", () => {
  const box = sandbox();
  const files = fill(box, 5, 400_000, HOUR);
  const env = { TC_RETENTION_MB: "1" };
  expect(box.tc(["gc"], { env }).stdout).toBe("Removed 3 outputs (1.1 MB), kept 2 outputs (0.8 MB).\n");
  expect(files.map(existsSync)).toEqual([true, true, false, false, false]);
  fill(box, 5, 400_000, 0);
  expect(JSON.parse(box.tc(["gc", "--json"], { env }).stdout).removed.outputs).toBe(0);
});

test("storing an output again starts its age again", () => {
  const box = sandbox();
  const id = idIn(box.tc(["pipe"], { input: log() }).stdout);
  age(fileOf(box, id), 2 * WEEK);
  box.tc(["pipe"], { input: log() });
  box.tc(["gc"]);
  expect(box.tc(["show", id]).stdout).toBe(log());
});

test("gc --all erases everything", () => {
  const box = sandbox({ "a.py": "def f(): pass\n" });
  box.tc(["pipe", "--session", "s"], { input: log() });
  box.tc(["pipe"], { input: log(600), env: { HOME: "/dev/null" } });
  box.tc(["recall", "request"]);
  box.tc(["outline", "a.py"]);
  expect(box.tc(["gc", "--all"]).stdout).toStartWith("Removed 2 outputs");
  expect([box.home, box.temp].flatMap(filesUnder)).toEqual([]);
});

test("gc --all keeps the backup of a set-up that is in place, and no other", () => {
  const box = sandbox();
  const settings = (key) => `{"env":{"DEPLOY_KEY":"${key}"}}`;
  const claude = box.write(join(box.home, ".claude", "settings.json"), settings("first-key"));
  box.write(join(box.home, ".gemini", "settings.json"), settings("second-key"));
  for (const args of [["claude"], ["gemini"], ["gemini", "--uninstall"]]) box.tc(["init", ...args]);
  const holders = (key) => filesUnder(dataOf(box)).filter((path) => readFileSync(path, "utf8").includes(key));
  expect(holders("second-key")).not.toEqual([]);
  box.tc(["gc", "--all"]);
  expect([holders("second-key"), holders("first-key").filter((path) => path.includes("backups")).length]).toEqual([
    [],
    1,
  ]);
  box.tc(["init", "claude", "--uninstall"]);
  box.tc(["gc", "--all"]);
  expect([holders("first-key"), readFileSync(claude, "utf8")]).toEqual([[], settings("first-key")]);
});

test("erasing everything spares the other folders of TC_HOME", () => {
  const box = sandbox({ "cache/model.bin": "weights", "data/runs/first.csv": "1,2" });
  const env = { TC_HOME: box.cwd };
  box.tc(["run", "seq", "3000"], { env });
  expect(box.tc(["gc", "--all"], { env }).status).toBe(0);
  expect(box.exec(["cat", "cache/model.bin", "data/runs/first.csv"]).stdout).toBe("weights1,2");
});
