// Ways in which running a command through tc could change it. Each is compared with the same command without tc.
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { log } from "../support/outputs.ts";
import { idIn, sandbox, TC } from "../support/tc.ts";

const FILES = { "go.mod": "", ".npmrc": "", "notes.txt": "one\n", "web/a.txt": "", "big.md": log(1000) };

function expectAsWithoutTc(script) {
  const [direct, wrapped] = [
    (box) => box.exec(["bash", "-c", `exec 2>&1; ${script}`]),
    (box) => box.tc(["run", "-c", script]),
  ].map((run) => {
    const box = sandbox(FILES);
    const { status, stdout } = run(box);
    return { status, stdout: stdout.replaceAll(box.root, "") };
  });
  expect(wrapped).toEqual(direct);
}

describe("the same command is run", () => {
  test.each([["eslint"], ["pytest", "-q"], ["git", "status"], ["cargo", "test", "--", "", "a b", "*", "--json"]])(
    "%s is the one on PATH, and gets no other arguments",
    (...argv) => {
      const box = sandbox();
      box.write(`bin/${argv[0]}`, `#!/bin/sh\nprintf '<%s>' "$PWD" "$@"`, { mode: 0o755 });
      const env = { PATH: `${box.cwd}/bin:${box.env.PATH}` };
      expect(box.tc(argv, { env }).stdout).toBe([box.cwd, ...argv.slice(1)].map((word) => `<${word}>`).join(""));
    },
  );

  test.each(["touch -t 200001010000 go.mod; find . -name .npmrc -newer go.mod", "git --help", "git --version"])(
    "%s",
    expectAsWithoutTc,
  );
});

describe("programs and files get the original bytes", () => {
  test.each([
    "head -300 big.md > part.md; cksum < part.md",
    "seq 5000 > numbers; wc -l < numbers",
    'n=$(seq 5000 | wc -l); echo "$n"',
    "seq 5000 | grep -c '0$'",
    "tar cz big.md | tar xzO | cksum",
  ])("%s", expectAsWithoutTc);

  test("an archive that is the output itself passes unchanged", () => {
    const box = sandbox(FILES);
    for (const options of ["c", "cz"]) {
      const archive = box.tc(["tar", `${options}f`, "-", "big.md"]).bytes;
      expect(box.exec(["tar", `${options.replace("c", "x")}Of`, "-"], { input: archive }).stdout).toBe(log(1000));
    }
  });
});

describe("the shell does what it did", () => {
  test.each([
    String.raw`printf '<%s>' "$(printf 'fix: a\n\nit'\''s done')"`,
    "cd nowhere 2>/dev/null && echo entered; echo after",
    "cd web && false || pwd; export A=1; sh -c 'echo $A'",
    "cat <<'E'\n$HOME `x` \\n\nE\necho next # comment",
    "(sleep 0.05; echo late) & echo first; wait",
    "set -o pipefail; false | true",
  ])("%s", expectAsWithoutTc);

  test("tc within tc digests once", () => {
    const box = sandbox();
    const once = box.tc(["seq", "5000"]).stdout;
    expect(idIn(once)).toBeDefined();
    expect(box.tc(["run", "--", TC, "seq", "5000"]).stdout).toBe(once);
  });
});

describe("the exit status is the command's own", () => {
  const TROUBLE = {
    "as usual": [[], {}],
    "with --raw": [["--raw"], {}],
    "with --json": [["--json"], {}],
    "with nowhere to store": [[], { HOME: "/dev/null", TMPDIR: "/dev/null" }],
    "with a bad setting": [[], { TC_BUDGET: "lots" }],
  };
  test.each(Object.keys(TROUBLE))("%s", (name) => {
    const [options, env] = TROUBLE[name];
    const box = sandbox(FILES);
    const statuses = [
      ["grep", "nothing", "notes.txt"],
      ["grep", "[", "notes.txt"],
      ["sh", "-c", "kill -TERM $$"],
      ["sh", "-c", "seq 5000; exit 255"],
    ].map((argv) => box.tc(["run", ...options, "--", ...argv], { env }).status);
    expect(statuses).toEqual([1, 2, 143, 255]);
  });
});

describe("nothing hangs, is held back or is killed", () => {
  test("a server's last line appears while it runs, and a signal reaches it", async () => {
    const box = sandbox();
    const script = "trap 'echo > stopped; exit 9' TERM; seq 3000; echo listening on :5173; while :; do sleep 0.1; done";
    const run = Bun.spawn([TC, "run", "-c", script], { cwd: box.cwd, env: box.env });
    const { value } = await run.stdout.getReader().read();
    run.kill("SIGTERM");
    expect(Buffer.from(value).toString()).toContain("listening on :5173\n");
    expect([await run.exited, readFileSync(join(box.cwd, "stopped"), "utf8")]).toEqual([9, "\n"]);
  });

  test("an answer on standard input arrives", () => {
    expect(sandbox().tc(["sh", "-c", 'read answer; echo "got $answer"'], { input: "y\n" }).stdout).toBe("got y\n");
  });
});
