import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ALL, dataOf, filesUnder, log } from "../support/outputs.ts";
import { FIXTURES, idIn, sandbox, TC } from "../support/tc.ts";

const noise = (length) => Buffer.from(Uint8Array.from({ length }, (_, at) => Bun.hash.xxHash32(`${at}`)));

test.each([
  ["nothing", Buffer.alloc(0)],
  ["binary data", noise(3 << 20)],
  ["invalid UTF-8", Buffer.from(`${log()}caf\xe9 \xff\xfe\n${log()}`, "latin1")],
  ["CRLF and a BOM", Buffer.from(`\ufeff${log().replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\ufeff${log(12_000)}`, "utf16le")],
  ["one huge line", Buffer.from("語 item ".repeat(ALL ? 12_000_000 : 400_000))],
])("%s passes unchanged or comes back byte for byte", (_, input) => {
  const box = sandbox();
  const piped = box.tc(["pipe"], { input });
  const id = idIn(piped.stdout.slice(-300));
  expect([piped.status, piped.stderr]).toEqual([0, ""]);
  expect((id ? box.tc(["show", id, "--raw"]) : piped).bytes.equals(input)).toBe(true);
});

test("--json has the same fields for a digest and for an original", () => {
  const box = sandbox();
  const fields = ["content", "compressed", "reason", "format", "tokensBefore", "tokensAfter", "fidelity"];
  const [small, large] = ['say "語"\n', log()].map((input) => JSON.parse(box.tc(["pipe", "--json"], { input }).stdout));
  expect(Object.keys(small)).toEqual(expect.arrayContaining(fields));
  expect(Object.keys(large)).toEqual([...Object.keys(small), "id"]);
  expect(small).toMatchObject({ content: 'say "語"\n', compressed: false });
  expect(large.content).toBe(box.tc(["pipe"], { input: log() }).stdout);
  const input = "語語語\n".repeat(300_000);
  expect(JSON.parse(box.tc(["pipe", "--json", "--raw"], { input }).stdout).content).toBe(input);
});

test("--dry-run stores and records nothing", () => {
  const box = sandbox();
  for (const input of [log(), log(120_000)]) expect(idIn(box.tc(["pipe", "--dry-run"], { input }).stdout)).toBeString();
  expect(filesUnder(box.root)).toEqual([]);
});

test("empty values are not given, and a value may start with a dash", () => {
  const box = sandbox();
  const plain = box.tc(["pipe"], { input: log() }).stdout;
  const empty = [
    "--cmd",
    "--exit-code",
    "--query",
    "--tool",
    "--session",
    "--budget",
    "--stage",
    "--model",
    "--max-chars",
  ];
  expect(box.tc(["pipe", ...empty.flatMap((name) => [name, ""])], { input: log() }).stdout).toBe(plain);
  const dashed = box.tc(["pipe", "--exit-code", "-9", "--query", "-- request 333"], { input: log() });
  expect(dashed.stdout).toContain("request 333 ");
});

test("--max-chars holds, footer included", () => {
  const input = readFileSync(join(FIXTURES, "tools", "cargo-test-distinct.txt"));
  expect(sandbox().tc(["pipe", "--max-chars", "1000"], { input }).stdout.length).toBeLessThanOrEqual(1000);
});

test.each([
  [["--budget", "many"], '--budget takes a whole number of 1 or more, not "many"'],
  [["--stage", "x"], "--stage takes one of explore, edit, debug, verify"],
  [["gone.log"], "Cannot read gone.log: no such file or directory"],
  [["."], "it is a folder"],
  [["--bogus"], '"--bogus"'],
])("pipe %j is refused", (args, message) => {
  expect(sandbox().tc(["pipe", ...args])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("several files are read as one", () => {
  const box = sandbox({ "a.log": "one\n", "b.log": "three\n" });
  expect(box.tc(["pipe", "a.log", "-", "b.log"], { input: "two\n" }).stdout).toBe("one\ntwo\nthree\n");
});

test("a reader that leaves ends the pipe quietly", () => {
  const run = sandbox().exec(["bash", "-c", 'set -o pipefail; "$0" pipe --raw < <(yes) | head -1; echo $?', TC]);
  expect([run.stdout, run.stderr]).toEqual(["y\n0\n", ""]);
});

test("a signal makes it hand over what it has", async () => {
  const box = sandbox();
  const piping = Bun.spawn([TC, "pipe"], { env: box.env, stdin: "pipe" });
  // More than a pipe holds, so tc is reading by the time this is written.
  piping.stdin.write(log(20_000));
  await piping.stdin.flush();
  piping.kill("SIGTERM");
  expect(await piping.stdout.text()).toContain("[20000 lines in full");
  expect(await piping.exited).toBe(143);
});

test("the footer names a command that reaches this program", () => {
  const box = sandbox();
  const footer = () => box.tc(["pipe"], { input: log(), env: { PATH: `${box.cwd}:${box.home}` } }).stdout;
  expect(footer()).toContain(`in full: ${TC} show`);
  symlinkSync(TC, join(box.cwd, "tc"));
  symlinkSync(TC, join(box.cwd, "tokcut"));
  expect(footer()).toContain(existsSync("/usr/sbin/tc") || existsSync("/sbin/tc") ? ": tokcut show" : ": tc show");
  box.write(join(box.home, "tc"), "#!/bin/sh\n", { mode: 0o755 });
  expect(footer()).toContain(": tokcut show");
});

test("each decision and each fetch is one journal line, which holds no output", () => {
  const box = sandbox({ ".git/HEAD": "", "web/a": "" });
  const cwd = join(box.cwd, "web");
  box.tc(["pipe", "--cmd", "echo"], { input: "hello\n", cwd });
  const id = idIn(box.tc(["pipe", "--session", "s-1", "--exit-code", "3"], { input: log(), cwd }).stdout);
  box.tc(["show", id, "5-9"], { cwd });
  const folder = join(dataOf(box), "journal");
  const text = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join("");
  const [passed, digested, fetched] = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(passed).toMatchObject({ kind: "output", via: "pipe", project: box.cwd, command: "echo", reason: "small" });
  expect(digested).toMatchObject({ id, exitCode: 3, lines: 500, tokensHost: digested.tokensBefore });
  expect(digested.tokensAfter).toBeLessThan(digested.tokensBefore);
  expect(fetched).toMatchObject({ kind: "fetch", id, gaps: [[5, 9]], tokensBefore: 0 });
  expect(fetched.tokensAfter).toBeGreaterThan(50);
  expect(text).not.toMatch(/hello|served|s-1/);
});
