// Commands in the real Claude Code, after `tc init claude`.
import { expect } from "bun:test";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bash, clientTest, editSettings, play, read, subagent } from "../support/claude-session.ts";
import { describeWithClients } from "../support/clients.ts";
import { expectDigestOfCheck, footerCommand, noisyProject } from "../support/noisy-project.ts";
import { sandbox, TC } from "../support/tc.ts";

const itemsIn = (text) => text.match(/checked item/g)?.length;

/** Plays the same turns without and with tc, and returns what the model received in each, less the folder's name. */
async function withoutAndWith(turns, { prepare = () => {}, ...options } = {}) {
  const outcomes = [];
  for (const init of [[], ["claude"]]) {
    const box = noisyProject([]);
    prepare(box);
    if (init.length) box.tc(["init", ...init]);
    const { requests: _, ...results } = await play(box, turns, options);
    outcomes.push(JSON.parse(JSON.stringify(results).replaceAll(box.root, "")));
  }
  return outcomes;
}

describeWithClients("commands in Claude Code", () => {
  for (const shell of ["/bin/bash", "/bin/zsh"]) {
    clientTest(`${shell}: a failing run of 100,000 lines arrives with its real end and exit code`, async () => {
      const turns = [
        bash("failing", "./check 100000 3"),
        bash("passing", "./check 100000 0"),
        bash("some", "./check 300 0"),
      ];
      const { failing, passing, some } = await play(noisyProject(["claude"]), turns, { env: { SHELL: shell } });
      expect(failing.isError).toBe(true);
      expect(failing.text).toStartWith("Exit code 3\n");
      expectDigestOfCheck(failing.text, 100000, 3);
      expect(failing.text).toContain("[100002 lines in full");
      expectDigestOfCheck(passing.text, 100000, 0);
      expect(passing.text).not.toContain("persisted-output");
      expectDigestOfCheck(some.text, 300, 0);
    });

    clientTest(`${shell}: heredocs, pipes, redirects, cd and signals behave as without tc`, async () => {
      const commands = [
        "cat <<'EOF'\nit's \"$HOME\" and `this`! && pwd -P >| x\nEOF",
        "./check 5000 0 | wc -l",
        "./check 5000 3 > log.txt 2>&1; echo $?; wc -c < log.txt",
        'n=$(./check 5000 0); echo "$n" | wc -l',
        "mkdir sub && cd sub",
        "pwd; echo out; echo err >&2; exit 7",
        "cd .. && cd nowhere && echo unreachable",
        "grep nothing log.txt",
        "sh -c 'kill -TERM $$'",
        'read line; echo "status $?"',
        "printenv 'odd.name' BUN_OPTIONS; ls /proc/self/fd",
        "(sleep 0.1; echo late > late.txt) & wait; cat late.txt",
      ];
      const env = { SHELL: shell, "odd.name": "kept", BUN_OPTIONS: "--smol" };
      const turns = commands.map((command) => bash(command, command));
      const [without, withTc] = await withoutAndWith(turns, { env });
      expect(Object.keys(withTc)).toEqual(commands);
      expect(withTc[commands[1]].text).toBe("5001");
      expect(withTc[commands[5]].text).toBe("Exit code 7\n/project/sub\nout\nerr");
      expect(withTc).toEqual(without);
    });
  }

  clientTest("allow, ask and deny give the same outcome with and without tc", async () => {
    const commands = [
      "./check 1 0",
      "./check 1 3",
      "touch no",
      "git push",
      "npm publish",
      "./check 1 0 && touch no",
      "ls",
    ];
    const permissions = {
      allow: ["Bash(./check *)", "Bash(git *)"],
      ask: ["Bash(git push *)"],
      deny: ["Bash(touch *)"],
    };
    const prepare = (box) => editSettings(box, (settings) => Object.assign(settings, { permissions }));
    const turns = commands.map((command) => bash(command, command));
    const [without, withTc] = await withoutAndWith(turns, { prepare, args: [] });
    expect(commands.map((command) => withTc[command].isError)).toEqual([false, true, true, true, true, true, false]);
    expect(withTc["touch no"].text).toContain("denied");
    expect(withTc).toEqual(without);
  });

  clientTest("the footer's command runs unprompted and undigested", async () => {
    const turns = [
      bash("run", "./check 500 3"),
      ({ run }) => bash("whole", footerCommand(run.text)),
      ({ run }) => bash("search", `${footerCommand(run.text)} --grep 'item 25[0-9] '`),
    ];
    const { whole, search } = await play(noisyProject(["claude"]), turns, {
      args: ["--allowedTools", "Bash(./check *)"],
    });
    expect(itemsIn(whole.text)).toBe(500);
    expect(itemsIn(search.text)).toBe(10);
  });

  clientTest("a background command stays live, and its output is left as written", async () => {
    const script = "./check 200 0; until [ -e go ]; do sleep 0.05; done; ./check 200 3";
    const fileOf = ({ text }) => text.match(/written to: (\S+\.output)/)[1];
    const waitFor = (words, started) => `until grep -q '${words}' ${fileOf(started)}; do sleep 0.05; done`;
    for (const how of [{ run_in_background: true }, { timeout: 1000 }]) {
      const { early, late } = await play(noisyProject(["claude"]), [
        bash("started", script, how),
        ({ started }) => bash("early", `${waitFor("status 0", started)}; grep -c item ${fileOf(started)}`),
        ({ started }) =>
          bash("late", `touch go; ${waitFor("status 3", started)}; sleep 1; grep -c item ${fileOf(started)}`),
      ]);
      expect([early.text, late.text]).toEqual(["200", "401"]);
    }
  });

  clientTest("stopping a task stops its command", async () => {
    const { alive } = await play(
      noisyProject(["claude"]),
      [
        bash("started", "echo $$ > pid; sleep 600", { run_in_background: true }),
        bash("ready", "until [ -s pid ]; do sleep 0.05; done"),
        ({ started }) => ({ name: "TaskStop", input: { task_id: started.text.match(/ID: (\w+)/)[1] } }),
        bash("alive", "sleep 0.5; grep -s '^State:.[^Z]*$' /proc/$(cat pid)/status || echo gone"),
      ],
      { env: { ENABLE_TOOL_SEARCH: "false" } },
    );
    expect(alive.text).toBe("gone");
  });

  for (const ownTemp of [false, true]) {
    clientTest(`it works in the sandbox${ownTemp ? ", with CLAUDE_CODE_TMPDIR set" : ""}`, async () => {
      const box = noisyProject(["claude"]);
      const sandboxed = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };
      editSettings(box, (settings) => Object.assign(settings, { sandbox: sandboxed }));
      const turns = [
        bash("confined", "touch ~/outside"),
        bash("failing", "./check 100000 3"),
        bash("passing", "./check 2000 0"),
        ({ failing }) => bash("fromFailing", `${footerCommand(failing.text)} 50001-50100`),
        ({ passing }) => bash("fromPassing", `${footerCommand(passing.text)} 101-200`),
      ];
      const env = ownTemp ? { CLAUDE_CODE_TMPDIR: join(box.root, "own") } : {};
      const { confined, failing, passing, fromFailing, fromPassing } = await play(box, turns, { env });
      expect(confined.text).toContain("Read-only file system");
      expectDigestOfCheck(failing.text, 100000, 3);
      expectDigestOfCheck(passing.text, 2000, 0);
      expect([itemsIn(fromFailing.text), itemsIn(fromPassing.text)]).toEqual([100, 100]);
    });
  }

  for (const enabled of [false, true]) {
    clientTest(`failures are digested after /clear, ${enabled ? "in" : "outside"} the sandbox`, async () => {
      const box = noisyProject(["claude"]);
      editSettings(box, (settings) => Object.assign(settings, { sandbox: { enabled } }));
      const turns = [bash("before", "./check 900 3"), { say: "done" }, bash("after", "./check 5000 3")];
      const { after } = await play(box, turns, { prompts: ["go", "/clear", "go on"] });
      expectDigestOfCheck(after.text, 5000, 3);
    });
  }

  clientTest("a session's start restores a deleted prefix", async () => {
    const box = noisyProject(["claude"]);
    rmSync(join(box.home, ".claude", "tokcut-shell"));
    expectDigestOfCheck((await play(box, [bash("failing", "./check 900 3")])).failing.text, 900, 3);
    expect(box.tc(["doctor"]).status).toBe(0);
  });

  clientTest("two parallel subagents each get their own whole digests", async () => {
    // Each waits for the other, so the two same commands are certain to overlap.
    const meet = "touch $$.here; until [ $(ls *.here | wc -l) -ge 2 ]; do sleep 0.05; done; ./check 3000 3";
    const work = (name) => [bash(`${name} failing`, meet), bash(`${name} passing`, "./check 3000 0")];
    const results = await play(noisyProject(["claude"]), [[subagent("Be Ann."), subagent("Be Bob.")]], {
      subagents: { "Be Ann.": work("ann"), "Be Bob.": work("bob") },
    });
    for (const name of ["ann", "bob"]) {
      expectDigestOfCheck(results[`${name} failing`].text, 3000, 3);
      expectDigestOfCheck(results[`${name} passing`].text, 3000, 0);
    }
  });

  clientTest("nothing is digested twice, and TC_RAW=1 and exclude turn it off", async () => {
    const box = noisyProject(["claude"]);
    box.tc(["config", "set", "exclude", '["check 123"]']);
    const { answer, wrapped, raw, rawFailing, excluded } = await play(box, [
      bash("answer", "./check 2000 0 > a.log; : > b.log; diff a.log b.log"),
      bash("wrapped", `${TC} run -- ./check 2000 3`),
      bash("raw", "TC_RAW=1 ./check 200 0"),
      bash("rawFailing", "TC_RAW=1 ./check 200 3"),
      bash("excluded", "./check 123 3"),
    ]);
    expect(answer.text.match(/lines in full/g)).toHaveLength(1);
    expectDigestOfCheck(wrapped.text, 2000, 3);
    expect([raw, rawFailing, excluded].map(({ text }) => itemsIn(text))).toEqual([200, 200, 123]);
  });

  const damages = {
    deleted: (program) => rmSync(program),
    "cut short": (program) => writeFileSync(program, readFileSync(program).subarray(0, 100_000)),
  };
  for (const [how, damage] of Object.entries(damages)) {
    clientTest(`a binary that is ${how} breaks nothing`, async () => {
      const program = sandbox().write("my tools/tc", readFileSync(TC), { mode: 0o755 });
      const box = noisyProject(["claude"], { program, files: { "a.txt": "one\n" } });
      damage(program);
      const turns = [
        bash("passing", "./check 200 0"),
        bash("failing", "./check 200 3"),
        read("file", join(box.cwd, "a.txt")),
      ];
      const { passing, failing, file } = await play(box, turns);
      expect([itemsIn(passing.text), itemsIn(failing.text)]).toEqual([200, 200]);
      expect(failing.text).toMatch(/^Exit code 3\n.*finished with status 3$/s);
      expect(file.text).toContain("1\tone");
    });
  }

  clientTest("the user's own prefix and shell-form hooks go on working, in a project's set-up too", async () => {
    for (const scope of [[], ["--project"]]) {
      const box = noisyProject([]);
      const prefix = box.write("my prefix", '#!/bin/sh\nexport WRAPPED="$1"\nexec bash -c "$2"\n', { mode: 0o755 });
      const hooks = { Stop: [{ hooks: [{ type: "command", command: 'echo "$WRAPPED" > stopped' }] }] };
      editSettings(box, (it) => Object.assign(it, { hooks, env: { CLAUDE_CODE_SHELL_PREFIX: `${prefix} --flag` } }));
      box.tc(["init", "claude", ...scope]);
      const { variable, failing } = await play(box, [
        bash("variable", "printenv WRAPPED"),
        bash("failing", "./check 900 3"),
      ]);
      expect(variable.text).toBe("--flag");
      expectDigestOfCheck(failing.text, 900, 3);
      expect(readFileSync(join(box.cwd, "stopped"), "utf8")).toBe("--flag\n");
    }
  });

  clientTest("uninstalling does not break a session that is open", async () => {
    const box = noisyProject(["claude"]);
    const uninstall = `env -u CLAUDE_CODE_SHELL_PREFIX ${TC} init claude --uninstall`;
    const { removal, after } = await play(box, [bash("removal", uninstall), bash("after", "echo fine")]);
    expect(removal.text).toContain("tokcut-shell stays");
    expect(after.text).toBe("fine");
    expect(box.tc(["init", "claude", "--uninstall"]).stdout).toContain("delete ~/.claude/tokcut-shell");
  });
});
