import { expect, test } from "bun:test";
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { sandbox } from "../support/tc.ts";
import { FAILED, fixture, githubLog } from "./support.ts";

const [red, green] = [fixture("github"), fixture("github-green")];
const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));

test("a log reads the same however it was saved, and nothing is stored", () => {
  const box = sandbox();
  const plain = box.tc(["ci"], { input: red });
  expect(plain.status).toBe(0);
  for (const input of [Bun.gzipSync(red), red.replaceAll("\n", "\r\n"), red.slice(1), Buffer.from(red, "utf16le")])
    expect(box.tc(["ci"], { input }).stdout).toBe(plain.stdout);
  box.write("job", Bun.gzipSync(red));
  expect(box.tc(["ci", "job"]).stdout).toBe(plain.stdout.replace("the log", "job"));
  expect(readdirSync(box.home)).toEqual([]);
});

test("of GitHub's archive, each failure is shown once and the other jobs are named", () => {
  const files = {
    "0_lint.txt": green,
    "1_linux.txt": red,
    "2_mac.txt": red,
    "linux/4_Test.txt": red,
    "mac/system.txt": "x",
  };
  const { stdout } = sandbox().tc(["ci"], { input: zip(files) });
  expect(stdout.match(/AssertionError/g)).toHaveLength(1);
  expect(stdout).toStartWith("[1_linux.txt]\n");
  expect(stdout).toEndWith(
    "[the same failures in 1_linux.txt, 2_mac.txt]\n[no step is marked as failed in 0_lint.txt]\n",
  );
});

test("a log that stops short is shown beside one that failed", () => {
  const cut = githubLog({ "./soak": ["waiting for the lock"] }).replace(/.*orphan.*\n/, "");
  const { stdout } = sandbox().tc(["ci"], { input: zip({ "0_test.txt": red, "1_soak.txt": cut }) });
  expect(stdout).toContain("waiting for the lock");
});

function claimingSize(bytes) {
  const archive = Buffer.from(zip({ "0_job.txt": randomBytes(bytes >> 9) }));
  archive.writeUInt32LE(bytes, archive.lastIndexOf("PK\x01\x02") + 24);
  return archive;
}

test.each([
  [["gone.log"], "", "Cannot read gone.log: no such file or directory"],
  [["."], "", "it is a folder"],
  [[], "", "There is nothing in the log"],
  [[], Bun.gzipSync(red).subarray(0, 200), "damaged gzip"],
  [[], zip({ "0_job.txt": red }).subarray(0, 200), "damaged zip"],
  [[], zip({}), "holds no logs"],
  [[], claimingSize(300 << 20), "0_job.txt in the log holds more than 256 MB"],
  [[], Buffer.concat(Array(257).fill(Bun.gzipSync(Buffer.alloc(1 << 20)))), "holds more than 256 MB"],
  [[], Buffer.alloc(500), "not text, gzip or zip"],
  [["--format", "html"], red, "--format takes one of"],
  [["--"], "", "Name a program"],
  [["a.log", "--", "true"], "", "not both"],
])("bad input %# is refused with its cause", (args, input, message) => {
  const { status, stdout, stderr } = sandbox().tc(["ci", ...args], { input });
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain(message);
});

const deploy = (time, status, ...more) =>
  githubLog({
    "./deploy": [
      `ERROR: the metrics sink did not answer within ${time}s`,
      `the staging gateway answered with ${status}`,
      "Expected: true",
      ...more,
    ],
  });
const runs = () => ({
  "green-1.log": deploy(2.5, 200, "only the first run warmed its caches"),
  "green-2.log": deploy(3.1, 200),
  "red.log": deploy(9.9, 503, FAILED),
});

test("a baseline hides what a passing run printed too, but not a changed status", () => {
  const box = sandbox(runs());
  expect(box.tc(["ci", "red.log"]).stdout).toContain("metrics sink");
  const { stdout } = box.tc(["ci", "red.log", "--baseline", "green-1.log"]);
  expect(stdout).not.toContain("metrics sink");
  expect(stdout).toContain("answered with 503");
  expect(box.tc(["ci", "green-1.log", "--baseline", "red.log"]).stderr).toContain("red.log has a failed step");
});

test("a new failure keeps the lines that the baseline has too", () => {
  const box = sandbox({ "green.log": githubLog({ a: ["    self.assertEqual(total([40, 60], discount=10), 90)"] }) });
  expect(box.tc(["ci", "--baseline", "green.log"], { input: red }).stdout).toContain("self.assertEqual(total(");
});

test("a learned filter can be read, trusted, named and reset", () => {
  const box = sandbox(runs());
  const path = join(box.cwd, ".tc/filters/learned.toml");
  const shows = (...args) => box.tc(["ci", "red.log", ...args]).stdout;
  expect(box.tc(["filters", "learn", "green-1.log", "green-2.log"]).stderr).toContain("tc trust");
  expect(Bun.TOML.parse(readFileSync(path, "utf8")).rules[0].match).toEqual([
    "^\\s*ERROR: the metrics sink did not answer within [\\w.,:-]+s\\s*$",
    "^\\s*the staging gateway answered with 200\\s*$",
  ]);
  expect(shows()).toContain("metrics sink");
  expect(shows("--filter", path)).not.toContain("metrics sink");
  expect(box.tc(["trust"]).status).toBe(0);
  expect(shows()).not.toContain("metrics sink");
  expect(shows()).toContain("answered with 503");

  expect(box.tc(["filters", "learn", "green-1.log"]).stderr).toContain("Replace it with --reset");
  expect(box.tc(["filters", "learn", "red.log", "--reset"]).stderr).toContain("has a failed step");
  expect(existsSync(path)).toBe(true);
  expect(box.tc(["filters", "learn", "--reset"]).stdout).toContain("Removed");
  expect(existsSync(path)).toBe(false);
});

test("learning keeps no secret, and removes no filter of the user's", () => {
  const token = `ghp_${"aB3".repeat(12)}`;
  const box = sandbox({
    "green.log": deploy(1.5, 200, `signed in to the registry with ${token}`),
    ".tc/filters/own.toml": "",
  });
  box.tc(["filters", "learn", "green.log"]);
  expect(readFileSync(join(box.cwd, ".tc/filters/learned.toml"), "utf8")).not.toContain("signed in");
  expect(box.tc(["filters", "learn", "--reset", "--name", "own"]).stderr).toContain("was not learned");
  expect(box.tc(["filters", "learn", "--reset", "--name", "../config"]).stderr).toContain("A filter's name");
});
