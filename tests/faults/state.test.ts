// Ways in which what tc remembers, stores or installs could harm its user.

import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sourceOf, textOf } from "../memory/agent.ts";
import { dataOf, filesUnder, log } from "../support/outputs.ts";
import { idIn, sandbox, TC } from "../support/tc.ts";

describe("an agent is referred only to what it has", () => {
  const source = textOf(sourceOf(120));

  /** Claude Code's hook, after one read. `read` returns what the model gets. */
  function afterOneRead() {
    const box = sandbox();
    const hook = (event) =>
      box.tc(["hook", "claude"], { input: JSON.stringify({ session_id: "s", cwd: box.cwd, ...event }) });
    const read = (stdout, asker = {}) => {
      const call = { tool_name: "Bash", tool_input: { command: "cat app.ts" }, tool_response: { stdout } };
      const answer = hook({
        hook_event_name: "PostToolUse",
        tool_use_id: crypto.randomUUID(),
        ...call,
        ...asker,
      }).stdout;
      return answer ? JSON.parse(answer).hookSpecificOutput.updatedToolOutput.stdout : stdout;
    };
    expect(read(source)).toBe(source);
    return { hook, read };
  }

  test("the same bytes are a reference", () => {
    expect(afterOneRead().read(source).length).toBeLessThan(400);
  });

  test.each([{ agent_id: "reviewer" }, { session_id: "tomorrow" }])("%j gets the content", (asker) => {
    expect(afterOneRead().read(source, asker)).toBe(source);
  });

  test("after compaction, the content comes again", () => {
    const { hook, read } = afterOneRead();
    hook({ hook_event_name: "PreCompact" });
    expect(read(source)).toBe(source);
  });

  test("a line that changed by one blank is shown", () => {
    expect(afterOneRead().read(source.replace("order60 =", "order60  ="))).toContain("order60  = price(413");
  });
});

describe("a read is exact, so an edit can rest on it", () => {
  const guard = (n) => `// check ${n}\r\nif password != stored:  \r\n\treturn false;\r\nAPI_TOKEN=abc123xyz\r\n\r\n`;
  const text = Array.from({ length: 200 }, (_, n) => guard(n)).join("");
  const box = sandbox({
    "auth.rs": text,
    auth: text,
    "a.log": log(3000),
    "a.json": JSON.stringify(log(100).split(" ")),
  });

  test.each([
    "head -20 auth.rs",
    "cat auth.rs",
    "cat auth",
    "cat -n auth.rs | sed -n 41,900p",
    "cd . && tail -n +41 auth.rs 2>&1",
    "sed -n 1,3000p a.log",
    "cat a.json",
  ])("%s", (script) => {
    expect(box.tc(["run", "-c", script]).stdout).toBe(box.exec(["sh", "-c", script]).stdout);
  });

  test("a diff's hunks are whole", () => {
    box.write("new.rs", text.replaceAll(/(check \d*7\r\n.*\r\n).*\r\n/g, "$1").replaceAll("\r", ""));
    box.write("old.rs", text.replaceAll("\r", ""));
    const hunks = box.exec(["diff", "-u", "old.rs", "new.rs"]).stdout.replace(/^.*\n.*\n/, "");
    expect(hunks.match(/^-\treturn false;$/gm)).toHaveLength(20);
    expect(box.tc(["diff", "-u", "old.rs", "new.rs"]).stdout).toContain(hunks);
  });
});

describe("secrets stay off the disk", () => {
  const SCRIPT = "seq 3000; env; grep -rn TOKEN .; echo https://bob:hunter2@git.example/r.git; exit 1";

  function afterLeak(env) {
    const box = sandbox({ ".env": "API_TOKEN=hunter2\n" });
    box.tc(["run", "--session", "s", "-c", SCRIPT], { env: { DB_PASSWORD: "hunter2", ...env } });
    return box;
  }

  test("no file has them, and one command erases the rest", () => {
    const box = afterLeak();
    expect(box.tc(["recall", "git.example"]).stdout).toContain("bob:[masked]@");
    const contentOf = (path) =>
      path.endsWith(".zst") ? Bun.zstdDecompressSync(readFileSync(path)) : readFileSync(path);
    const contents = Buffer.concat([box.home, box.temp].flatMap(filesUnder).map(contentOf));
    expect([contents.includes("API_TOKEN=[masked]"), contents.includes("hunter2")]).toEqual([true, false]);
    box.tc(["gc", "--all"]);
    expect([box.home, box.temp].flatMap(filesUnder)).toEqual([]);
  });

  test("off stores nothing", () => {
    const box = afterLeak({ TC_STORE: "0" });
    expect([box.home, box.temp].flatMap(filesUnder)).toEqual([]);
  });
});

describe("shared state never gets in the way", () => {
  test("twenty calls at once do not wait for a locked index", async () => {
    const box = sandbox();
    box.tc(["list"]);
    using index = new Database(join(dataOf(box), "index", "index.sqlite"));
    index.run("BEGIN EXCLUSIVE");
    const start = (_, n) => Bun.spawn([TC, "seq", `${n + 1000}`], { env: box.env }).stdout.text();
    const ids = (await Promise.all(Array.from({ length: 20 }, start))).map(idIn);
    expect(ids.map((id, n) => box.tc(["show", id, `${n + 1000}`]).stdout)).toEqual(ids.map((_, n) => `${n + 1000}\n`));
  });

  test("the health check says when nothing can be kept", () => {
    const { stdout } = sandbox().tc(["doctor"], { env: { HOME: "/dev/null", TMPDIR: "/dev/null" } });
    expect(stdout).toContain("Originals and records cannot be kept");
  });

  const SPOILERS = {
    emptied: (path) => writeFileSync(path, ""),
    "cut short": (path) => writeFileSync(path, readFileSync(path).subarray(0, -7)),
    rubbish: (path) => writeFileSync(path, Buffer.alloc(999, '\xff{"\0\n', "latin1")),
  };
  test.each(Object.keys(SPOILERS))(
    "with every file of the store, memory and cache %s, each answer is the same",
    (name) => {
      const box = sandbox({ "a.ts": textOf(sourceOf(300)) });
      const calls = [
        ["run", "--session", "s", "-c", "seq 3000; exit 3"],
        ["outline", "a.ts"],
        ["map"],
        ["symbol", "order7"],
      ];
      const before = calls.map((args) => box.tc(args));
      box.tc(["recall", "2999"]);
      const files = filesUnder(box.home);
      expect(["sessions", ".cache", "index"].filter((folder) => !files.join().includes(folder))).toEqual([]);
      files.forEach(SPOILERS[name]);
      const after = calls.map((args) => box.tc(args));
      expect(after).toEqual(before);
      expect(box.tc(["show", idIn(after[0].stdout), "3000"]).stdout).toBe("3000\n");
      for (const command of [["list"], ["stats"], ["recall", "2999"], ["gc"], ["gc", "--all"]])
        expect(box.tc(command).status).toBe(0);
    },
  );
});

describe("set-up and removal leave the user's own as it was", () => {
  test("a linked file keeps its link and comments, gets one hook, and works on a short PATH", () => {
    const box = sandbox();
    const original = '{\n  // mine\n  "model": "opus"\n}\n';
    const [target, link] = [box.write("dotfiles/settings.json", original), join(box.home, ".claude", "settings.json")];
    mkdirSync(join(box.home, ".claude"));
    symlinkSync(target, link);
    const [once, twice] = [1, 2].map(() => [box.tc(["init", "claude"]).status, readFileSync(target, "utf8")]);
    expect(twice).toEqual(once);
    expect(once).toEqual([0, expect.stringMatching(/\/\/ mine.*PostToolUse/s)]);
    expect(box.tc(["doctor"], { env: { PATH: "/usr/bin:/bin" } }).status).toBe(0);
    box.tc(["init", "claude", "--uninstall"]);
    expect([lstatSync(link).isSymbolicLink(), readFileSync(target, "utf8")]).toEqual([true, original]);
  });

  test("a set-up made with tc on the PATH is sound when checked without it", () => {
    const box = sandbox();
    symlinkSync(TC, join(box.temp, "tokcut"));
    const init = box.tc(["init", "claude", "--skill"], { env: { PATH: `${box.temp}:/usr/bin:/bin` } });
    expect(init.stdout).toContain("Bash(tokcut show *)");
    const doctor = box.tc(["doctor"], { env: { PATH: "/usr/bin:/bin" } });
    expect([doctor.status, doctor.stdout]).toEqual([0, expect.not.stringContaining("fault")]);
  });
});
