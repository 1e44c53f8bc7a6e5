import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { dataOf } from "../support/outputs.ts";
import { idIn, sandbox } from "../support/tc.ts";

const NOTICE = /^\[cached: .*\]\n/;

/** Whether `tc ARGS` was skipped. */
const isSkipped = (box, args, options = {}) => NOTICE.test(box.tc(args, options).stdout);

describe("with a user's fingerprint", () => {
  function project(entry = "./report => cat state") {
    const box = sandbox({ state: "1", "sub/state": "1" });
    for (const path of ["report", "sub/report"]) {
      box.write(path, '#!/bin/sh\necho ran >> runs\neval "$1"\nseq -f "row %g is fine" 900\nexit 3\n', { mode: 0o755 });
    }
    box.env.TC_SKIP_RERUNS = JSON.stringify([entry]);
    return { ...box, runs: () => box.exec(["cat", "runs"]).stdout.split("\n").length - 1 };
  }

  test("a rerun gives the same digest and status, says that it is cached, and does not run", () => {
    const box = project();
    const [first, second] = [box.tc(["./report"]), box.tc(["./report"])];
    expect(second.stdout).toMatch(NOTICE);
    expect([second.stdout.replace(NOTICE, ""), second.status, box.runs()]).toEqual([first.stdout, 3, 1]);
    expect(box.tc(["show", idIn(second.stdout), "450-450"]).stdout).toContain("row 450 is fine");
    expect(JSON.parse(box.tc(["run", "--json", "./report"]).stdout)).toMatchObject({ cached: true, exitCode: 3 });
  });

  test("anything else that could change the output makes it run", () => {
    const box = project();
    box.tc(["./report"]);
    const variants = [
      [["./report", ":"]],
      [["./report"], { cwd: join(box.cwd, "sub") }],
      [["./report"], { env: { REGION: "eu" } }],
      [["./report"], { input: "rows" }],
      [["./report"], { env: { TC_SKIP_RERUNS: "" } }],
      [["./report"], { env: { TC_RAW: "1" } }],
      [["run", "--raw", "./report"]],
    ];
    expect(variants.filter(([args, options]) => isSkipped(box, args, options))).toEqual([]);
    expect(isSkipped(box, ["./report"])).toBe(true);
    box.write("state", "2");
    expect(isSkipped(box, ["./report"])).toBe(false);
    rmSync(join(dataOf(box), "outputs"), { recursive: true });
    expect(isSkipped(box, ["./report"])).toBe(false);
  });

  test.each([
    ["has no fingerprint", "./report", ["./report"]],
    ["has a failing fingerprint", "./report => false", ["./report"]],
    ["is not listed", "./report all => true", ["./report"]],
    ["is part of a script", "./report => true", ["run", "-c", "./report && true"]],
    ["prints a secret", "./report => true", ["./report", `echo ghp_${"aB3dE6gH9".repeat(4)}`]],
    ["is killed", "./report => true", ["./report", "echo dying; kill $$"]],
  ])("a command that %s always runs", (_, entry, args) => {
    const box = project(entry);
    expect([isSkipped(box, args), isSkipped(box, args), box.runs()]).toEqual([false, false, 2]);
  });

  test("a run during which the state changed is not kept", () => {
    const box = project();
    box.tc(["./report", "echo 2 > state"]);
    box.write("state", "1");
    expect(isSkipped(box, ["./report", "echo 2 > state"])).toBe(false);
  });
});

describe("git", () => {
  function repository() {
    const box = sandbox({ "a.txt": "one\n", "sub/b.txt": "one\n" });
    box.write(join(box.home, ".gitconfig"), "[user]\nname = Ann\nemail = ann@example.com\n");
    box.env.TC_SKIP_RERUNS = "git";
    const sh = (script) => expect(box.exec(["sh", "-ec", script])).toMatchObject({ status: 0 });
    sh("git init -qb main; git add .; git commit -qm one; echo two | tee -a a.txt sub/b.txt; git commit -qam two");
    return { ...box, sh };
  }

  test("each kind of change that alters the output makes it run", () => {
    const box = repository();
    const args = ["git", "log", "-p", "--all", "--decorate"];
    const changes = [
      "git commit -qm three --allow-empty",
      "git tag v1",
      "git branch other",
      "git checkout -q other",
      "git notes add -m noted",
      "git config diff.context 0",
      "echo 'Bea <ann@example.com>' > .mailmap",
      "echo '*.txt -diff' > sub/.gitattributes",
      "echo 'a.txt -diff' > .git/info/attributes",
      "git replace --graft HEAD",
      "git replace -d HEAD; git rev-parse main~1 > .git/shallow",
    ];
    let last = box.tc(args).stdout;
    for (const change of changes) {
      expect(isSkipped(box, args)).toBe(true);
      box.sh(change);
      const { stdout } = box.tc(["run", "--lossless", ...args]);
      expect([change, NOTICE.test(stdout), stdout === last]).toEqual([change, false, false]);
      last = stdout;
    }
  });

  test("the command gets none of the descriptors that taking its fingerprint opened", () => {
    const box = repository();
    // The fingerprint's pipe is still open when tc stops waiting for it.
    box.env.TC_SKIP_RERUNS = JSON.stringify(["./open => sleep 6 &"]);
    box.write("open", "#!/bin/sh\nexec ls /dev/fd\n", { mode: 0o755 });
    expect(box.tc(["./open"])).toMatchObject({ stdout: box.exec(["./open"]).stdout, status: 0 });
  });

  test("history is skipped, also while the work tree changes", () => {
    const box = repository();
    const commands = [
      "log --oneline -n 5 -- sub",
      "show HEAD:a.txt",
      "diff HEAD~1 HEAD",
      "rev-list --count HEAD",
      "ls-tree -r HEAD",
    ];
    for (const command of commands) {
      const args = ["run", "-c", `git ${command}`];
      const first = box.tc(args).stdout;
      box.write("a.txt", command);
      const second = box.tc(args).stdout;
      expect([command, NOTICE.test(second), second.replace(NOTICE, "")]).toEqual([command, true, first]);
    }
  });

  test("what reads the work tree, the index, the reflog or the clock is never skipped", () => {
    const box = repository();
    box.sh("echo 3 >> a.txt; git add a.txt; echo 4 >> a.txt");
    const isEverSkipped = (command) => [1, 2].some(() => isSkipped(box, ["git", ...command.split(" ")]));
    const commands = [
      ...["status", "diff", "diff HEAD", "diff HEAD a.txt", "diff --cached", "diff a.txt sub/b.txt", "show :a.txt"],
      ...["log --since=1.day", "log --date=relative", "log --format=%ar", "log --relative-date", "log -g", "log @{0}"],
      "commit --allow-empty -m x",
    ];
    expect(commands.filter(isEverSkipped)).toEqual([]);
    box.sh("git config log.date human");
    expect(isEverSkipped("log")).toBe(false);
  });
});
