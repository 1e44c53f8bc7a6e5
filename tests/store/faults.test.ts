import { expect, test } from "bun:test";
import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { encodeLabel } from "../../src/store/frames.ts";
import { ALL, dataOf, fileOf, filesUnder, log } from "../support/outputs.ts";
import { idIn, sandbox, TC } from "../support/tc.ts";

const store = (box, input, options = {}) => idIn(box.tc(["pipe"], { input, ...options }).stdout);
const listed = (box, options) =>
  JSON.parse(box.tc(["list", "--stored", "--json", "--limit", "999"], options).stdout).map(({ id }) => id);
const spareOf = (box) => join(box.temp, `tc-${process.getuid()}`);
/** Not even root can make a folder in it. */
const UNWRITABLE = "/dev/null";

async function spawned(box, args, input = "") {
  const child = Bun.spawn([TC, ...args], { cwd: box.cwd, env: box.env, stdin: Buffer.from(input), stderr: "pipe" });
  const [stdout, stderr, status] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { stdout, stderr, status };
}

test("everything is owner-only, whatever the umask", () => {
  const box = sandbox({ "a.log": log() });
  box.exec(["sh", "-c", 'umask 0; "$0" pipe a.log; "$0" recall request', TC]);
  const paths = readdirSync(dataOf(box), { recursive: true }).map((name) => join(dataOf(box), name));
  expect(paths.length).toBeGreaterThan(6);
  expect([dataOf(box), ...paths].filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test("an id that another output holds is lengthened", () => {
  const box = sandbox();
  const id = store(box, log());
  const other = encodeLabel({ hash: `${id}00000000`, frameCount: 0, maskedSecrets: 0 });
  writeFileSync(fileOf(box, id), other);
  const longer = store(box, log());
  expect(longer).toMatch(new RegExp(`^${id}..$`));
  expect(box.tc(["show", longer]).stdout).toBe(log());
  expect(readFileSync(fileOf(box, id))).toEqual(other);
});

test("many processes share one store while it is pruned and indexed", async () => {
  const box = sandbox();
  box.env.TC_RETENTION_MB = "1";
  const ids = new Set();
  const worker = async (number) => {
    for (let round = 0; round < (ALL ? 8 : 1); round++) {
      const input = log(500, `w${number % 12}r${round}`);
      rmSync(join(dataOf(box), "pruning.json"), { force: true });
      const runs = await Promise.all([
        spawned(box, ["pipe"], input),
        spawned(box, [["gc"], ["list", "--json"], ["recall", "api", "--json"]][number % 3]),
      ]);
      expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual([
        [0, ""],
        [0, ""],
      ]);
      ids.add(idIn(runs[0].stdout));
      expect((await spawned(box, ["show", idIn(runs[0].stdout), "--raw"])).stdout).toBe(input);
    }
  };
  await Promise.all(Array.from({ length: ALL ? 64 : 16 }, (_, number) => worker(number)));
  expect(listed(box).sort()).toEqual([...ids].sort());
}, 600_000);

test("after kill -9 at any point, every stored file is whole and the next call works", async () => {
  const box = sandbox({ "a.log": log(150_000) });
  const start = performance.now();
  const id = idIn(box.tc(["pipe", "a.log"]).stdout);
  const duration = performance.now() - start;
  const kills = ALL ? 200 : 12;
  for (let kill = 0; kill < kills; kill++) {
    const args = [
      ["pipe", "a.log"],
      ["pipe", "a.log"],
      ["recall", "absent"],
    ][kill % 3];
    const child = Bun.spawn([TC, ...args], { cwd: box.cwd, env: box.env, stdout: "ignore", stderr: "ignore" });
    await Bun.sleep((duration * kill) / kills);
    child.kill("SIGKILL");
    await child.exited;
    expect(box.tc(["show", id, "150000"]).stdout).toContain("request 150000 ");
  }
  expect(box.tc(["show", id, "--raw"]).stdout).toBe(log(150_000));
  expect([store(box, log()), id]).toEqual(listed(box));
}, 600_000);

test.each([
  ["at once", 0, 500],
  ["midway", 200, 200_000],
])("when the disk is full %s, the output and the status arrive", (_, blocks, lines) => {
  const input = `DB_PASSWORD=hunter2\n${log(lines)}`;
  const box = sandbox({ "a.log": input });
  const run = box.exec(["bash", "-c", `ulimit -f ${blocks}; exec "$0" run -c 'cat a.log; exit 3'`, TC]);
  expect([run.status, run.stderr, run.stdout === input]).toEqual([3, "", true]);
  expect(filesUnder(join(dataOf(box), "drafts"))).toEqual([]);
  expect([store(box, log())]).toEqual(listed(box));
});

test("where HOME cannot be written, a private temporary folder serves, and other calls find it", () => {
  const box = sandbox();
  const env = { HOME: UNWRITABLE };
  const id = store(box, log(), { env });
  expect(statSync(spareOf(box)).mode & 0o777).toBe(0o700);
  for (const options of [{ env }, {}]) {
    expect(box.tc(["show", id], options).stdout).toBe(log());
    expect(listed(box, options)).toEqual([id]);
  }
});

test("a HOME that does not exist yet is no obstacle", () => {
  const box = sandbox();
  const env = { HOME: join(box.root, "not", "there") };
  expect(box.tc(["show", store(box, log(), { env })], { env }).stdout).toBe(log());
});

test("with no HOME at all, the output is digested and stored", () => {
  const box = sandbox();
  const env = { HOME: undefined, XDG_DATA_HOME: box.home };
  expect(box.tc(["show", store(box, log(), { env })], { env }).stdout).toBe(log());
});

test("with nowhere private to write, nothing is hidden", () => {
  const box = sandbox();
  mkdirSync(spareOf(box));
  chmodSync(spareOf(box), 0o777);
  for (const TMPDIR of [box.temp, UNWRITABLE]) {
    const env = { HOME: UNWRITABLE, TMPDIR };
    const report = JSON.parse(box.tc(["pipe", "--json"], { input: log(), env }).stdout);
    expect(report).toMatchObject({ content: log(), reason: "not-stored" });
    expect(listed(box, { env })).toEqual([]);
  }
  expect(readdirSync(spareOf(box))).toEqual([]);
});

const flip = (position) => (path) => {
  const bytes = readFileSync(path);
  bytes[position(bytes.length)] ^= 1;
  writeFileSync(path, bytes);
};

test.each([
  ["emptied", (path) => truncateSync(path, 0)],
  ["cut short", (path) => truncateSync(path, statSync(path).size - 9)],
  ["changed in its label", flip(() => 18)],
  ["changed in its text", flip((size) => size >> 1)],
])("a stored file that is %s is reported, and mended by the next run", (_, damage) => {
  const box = sandbox();
  const id = store(box, log());
  damage(fileOf(box, id));
  expect(box.tc(["show", id])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("damaged") });
  expect(box.tc(["recall", "request"]).status).toBe(0);
  expect(store(box, log())).toBe(id);
  expect(box.tc(["show", id]).stdout).toBe(log());
  expect(box.tc(["recall", "request"]).stdout).toContain(id);
});

test.each([
  ["not a database", () => "rubbish".repeat(1000)],
  ["overwritten in part", (bytes) => bytes.fill(0xff, 4096)],
  ["of another version", (bytes) => bytes.fill(9, 60, 64)],
])("an index that is %s is built again", (_, damage) => {
  const box = sandbox();
  const id = store(box, log());
  const path = join(dataOf(box), "index", "index.sqlite");
  const before = box.tc(["recall", "request"]);
  const damaged = Buffer.from(damage(readFileSync(path)));
  writeFileSync(path, damaged);
  expect(box.tc(["recall", "request"])).toEqual(before);
  expect([listed(box), readFileSync(path).equals(damaged)]).toEqual([[id], false]);
});

test("a torn journal line costs only itself", () => {
  const box = sandbox();
  const first = store(box, log());
  appendFileSync(filesUnder(join(dataOf(box), "journal"))[0], '\0\0rubbish\n{"time":17,"kind":"out');
  expect(listed(box)).toEqual([first]);
  expect([store(box, log(600)), first]).toEqual(listed(box));
});
