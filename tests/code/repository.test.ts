import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { walkFiles } from "../../src/code/walk.ts";
import { estimateTokens } from "../../src/kernel/index.ts";
import { sandbox } from "../support/tc.ts";

const PROJECT = {
  ".gitignore": "out/\n",
  "out/bundle.js": "function formatPrice() {}\n",
  "src/price.ts":
    "export function formatPrice(cents: number) {\n  return cents / 100;\n}\nfunction unusedHelper() {}\n",
  "src/cart.ts": "export class Cart {\n  close() {\n    formatPrice(1);\n  }\n}\n",
  "src/till.go": "package till\n\nfunc (t *Till) close() { formatPrice(2) }\n",
  "src/net.py": "def retry_with_backoff(request):\n    formatPrice(3)\n",
  "tests/net_test.py": "def test_retry_with_backoff():\n    pass\n",
};

describe("symbol", () => {
  const box = sandbox(PROJECT);
  const places = (...args) =>
    JSON.parse(box.tc(["symbol", ...args, "--json"]).stdout).matches.map(({ path, start }) => `${path}:${start}`);

  test("prints the definition's exact lines", () => {
    expect(box.tc(["symbol", "formatPrice"]).stdout).toBe(
      "[src/price.ts:1-3 formatPrice]\n1\texport function formatPrice(cents: number) {\n2\t  return cents / 100;\n3\t}\n",
    );
  });

  test("narrows by owner, folder or file, and forgives letter case", () => {
    expect(places("close")).toEqual(["src/cart.ts:2", "src/till.go:3"]);
    expect(places("Till.close", "src")).toEqual(["src/till.go:3"]);
    expect(places("cart::Close")).toEqual(["src/cart.ts:2"]);
    expect(places("close", "src/cart.ts")).toEqual(["src/cart.ts:2"]);
  });

  test("offers similar names and exits 1 when there is none", () => {
    const { status, stdout } = box.tc(["symbol", "Price"]);
    expect([status, stdout]).toEqual([1, "[no definition of Price found in .; similar: formatPrice]\n"]);
  });

  test("counts the matches that do not fit, and names a file it did not parse", () => {
    const many = sandbox({ "a.py": "def run(): pass\n".repeat(200), "big.js": "a;\n".repeat(1 << 20) });
    const { stdout } = many.tc(["symbol", "run", "--budget", "200"]);
    expect(stdout).toContain(`[${200 - stdout.match(/^a\.py/gm).length} more definitions`);
    expect(stdout).toContain("[not parsed, as over 2 MB or unreadable: big.js]");
  });
});

describe("map", () => {
  test("puts the most used first, or the best match", () => {
    const box = sandbox(PROJECT);
    const { stdout } = box.tc(["map"]);
    expect(stdout.split("\n").slice(1, 3)).toEqual(["src/price.ts", "1-3 export function formatPrice(cents: number)"]);
    expect(stdout).not.toContain("bundle");
    expect(box.tc(["map", "--query", "where are retries backed off? retry"]).stdout.split("\n")[1]).toBe("src/net.py");
    expect(box.tc(["map", "--query", "zebra"]).stdout).toContain("none matches the query");
  });

  test("keeps to the budget and counts what it leaves out", () => {
    const box = sandbox(Object.fromEntries(Array.from({ length: 80 }, (_, n) => [`lib/m${n}.py`, `def f${n}(): 0\n`])));
    const { content, files } = JSON.parse(box.tc(["map", "--budget", "200", "--json"]).stdout);
    expect(estimateTokens(content)).toBeLessThanOrEqual(200);
    expect(content).toContain(`files not shown: lib/ ${80 - files.length}]`);
  });

  test("follows edits, even of the same size and time, and deletions", () => {
    const box = sandbox(PROJECT);
    const path = join(box.cwd, "src/net.py");
    utimesSync(path, 1000, 1000);
    box.tc(["symbol", "Cart"]);
    expect(box.tc(["map"]).stdout).toContain("retry_with_backoff(request)");
    box.write(path, PROJECT["src/net.py"].replace("retry", "again"));
    utimesSync(path, 1000, 1000);
    rmSync(join(box.cwd, "src/cart.ts"));
    const { stdout } = box.tc(["map"]);
    expect(stdout).toContain("again_with_backoff(request)");
    expect(stdout).not.toContain("Cart");
  });
});

describe("the cache", () => {
  const answers = (box, options) => [["map"], ["outline", "src/cart.ts"]].map((args) => box.tc(args, options).stdout);
  const folderOf = (box) => join(box.home, ".cache", "tc", "code");
  const entriesOf = (box) => readdirSync(folderOf(box), { recursive: true }).map((name) => join(folderOf(box), name));
  const filesOf = (box) => entriesOf(box).filter((path) => statSync(path).isFile());

  test("is owner-only, and changes no answer when corrupt or out of reach", () => {
    const box = sandbox(PROJECT);
    const expected = answers(box);
    expect(filesOf(box).length).toBeGreaterThan(2);
    for (const path of entriesOf(box)) expect(statSync(path).mode & 0o077).toBe(0);
    for (const path of filesOf(box)) box.write(path, readFileSync(path, "latin1").replaceAll("Cart", "Junk"), "latin1");
    expect(answers(box)).toEqual(expected);
    expect(answers(box, { env: { XDG_CACHE_HOME: box.write("../a-file", "") } })).toEqual(expected);
  });

  test("holds no secret", () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    const box = sandbox({ "keys.py": `TOKEN = "${token}"\n` });
    expect(box.tc(["outline", "keys.py"]).stdout).toContain(token);
    expect(box.tc(["map"]).stdout).toContain('TOKEN = "[masked]"');
    expect(filesOf(box).filter((path) => readFileSync(path).includes(token))).toEqual([]);
  });

  test("holds no secret that is part of a name", () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    const box = sandbox({ "NOTES.md": `# Deploy with ${token}\n` });
    expect(box.tc(["map", "--json"]).stdout).not.toContain(token);
    expect(filesOf(box).filter((path) => readFileSync(path).includes(token))).toEqual([]);
  });

  test("is not written when storing is off", () => {
    const box = sandbox(PROJECT);
    box.tc(["config", "set", "store", "false"]);
    expect(answers(box)[1]).toContain("class Cart");
    expect(existsSync(folderOf(box))).toBe(false);
  });

  test("is erased by gc --all", () => {
    const box = sandbox(PROJECT);
    answers(box);
    expect(existsSync(folderOf(box))).toBe(true);
    box.tc(["gc", "--all"]);
    expect(existsSync(folderOf(box))).toBe(false);
  });
});

describe("walkFiles", () => {
  const names = "a.log a.LOG keep.log top build/x docs/top docs/gen/x".split(" ");
  const box = sandbox({
    ".gitignore": "\ufeff*.log\r\n!keep.log\r\n/top\r\nbuild/\r\n# note\r\n",
    "web/.gitignore": "!build/\n!a.log\ndocs/gen\nkeep.log\n",
    "[id]/.gitignore": "top\n",
    ...Object.fromEntries(["", "web/", "[id]/"].flatMap((folder) => names.map((name) => [folder + name, ""]))),
  });

  test.skipIf(!Bun.which("git"))("agrees with git, also from a folder inside", () => {
    box.exec(["git", "init"]);
    box.write(".git/info/exclude", "*.LOG\n");
    for (const cwd of [box.cwd, join(box.cwd, "web"), join(box.cwd, "web/docs")]) {
      const { stdout } = box.exec(["git", "ls-files", "--others", "--exclude-standard"], { cwd });
      expect(walkFiles(cwd).sort()).toEqual(stdout.trim().split("\n").sort());
    }
    expect(walkFiles(join(box.cwd, "build"))).toEqual(["x"]);
  });

  test("follows no link", () => {
    const linked = sandbox({ "a/file": "" });
    symlinkSync("..", join(linked.cwd, "a/loop"));
    symlinkSync(linked.write("../outside", ""), join(linked.cwd, "escape"));
    expect(walkFiles(linked.cwd)).toEqual(["a/file"]);
  });
});
