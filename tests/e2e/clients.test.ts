// What the model really receives from each client besides Claude Code, after `tc init`.
import { expect, test } from "bun:test";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CASES, DRIVERS, TRUST } from "../support/client-cases.ts";
import { CLIENT_TIMEOUT, codex, describeWithClients, gemini } from "../support/clients.ts";
import { earlierSetUp } from "../support/earlier-set-up.ts";
import { expectDigestOfCheck, footerCommand, noisyProject, putOnPath } from "../support/noisy-project.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { sandbox, TC } from "../support/tc.ts";

for (const [name, { call, status, cutsFirst, ending = [], isUserOnly }] of Object.entries(CASES)) {
  describeWithClients(name, () => {
    test(
      "the model gets digests of passing and failing commands, and the original on request",
      async () => {
        const box = noisyProject([name, "--lean", "--mcp"]);
        // It asks before running a path that came from a tool's output, so the footer needs a plain name.
        if (name === "gemini") putOnPath(box);
        using model = scriptedModel([
          { as: "small", ...call("./check 2 0") },
          { as: "passing", ...call("./check 250 0") },
          { as: "failing", ...call("./check 1000 3") },
          { as: "huge", ...call("./check 20000 3") },
          ({ failing }) => ({ as: "fetched", ...call(`${footerCommand(failing.text)} 401-500`) }),
          ...ending,
        ]);
        await DRIVERS[name](box, { url: model.url });
        const { small, passing, failing, huge, fetched } = model.results;

        expect(small.text).toContain("checked item 2 of");
        expect(small.text).not.toContain("in full");
        expectDigestOfCheck(passing.text, 250, 0);
        expectDigestOfCheck(failing.text, 1000, 3);
        expectDigestOfCheck(huge.text, 20000, 3);
        expect(failing.isError).toBe(false);
        if (status) expect(failing.text).toContain(status);
        expect(failing.text).toMatch(/\[100\d lines in full/);
        expect(huge.text).toContain(cutsFirst ? "had cut the middle" : "[20002 lines in full");
        expect(fetched.text.match(/checked item/g)).toHaveLength(100);
        if (!isUserOnly) expect(JSON.stringify(model.requests)).toContain("Reply briefly, result first.");
      },
      CLIENT_TIMEOUT,
    );

    test(
      "a project's set-up works, and so do commands once tc is deleted",
      async () => {
        const program = join(sandbox().root, "it's tc");
        copyFileSync(TC, program);
        const box = noisyProject(isUserOnly ? [name] : [name, "--project"], { program });
        box.exec(["git", "init", "-q"]);
        const deleteThenRun = () => {
          rmSync(program);
          return { as: "after", ...call("./check 100 3") };
        };
        using model = scriptedModel([{ as: "before", ...call("./check 200 3") }, deleteThenRun, ...ending]);
        await DRIVERS[name](box, { url: model.url, ...TRUST[name]?.(box.cwd) });
        expectDigestOfCheck(model.results.before.text, 200, 3);
        expect(model.results.after.text.match(/checked item/g)).toHaveLength(100);
      },
      CLIENT_TIMEOUT,
    );
  });
}

describeWithClients("codex in code mode", () => {
  test(
    "a script gets the output unchanged",
    async () => {
      const script = 'text((await tools.exec_command({ cmd: "./check 100 3" })).output)';
      using model = scriptedModel([{ name: "exec", input: script }]);
      await codex(noisyProject(["codex"]), { url: model.url, model: null });
      expect(model.results[0].text.match(/checked item/g)).toHaveLength(100);
    },
    CLIENT_TIMEOUT,
  );
});

describeWithClients("scripts that call the shell get its output unchanged", () => {
  const count = (out) => `${out}.split("checked item").length - 1`;
  const scripts = {
    vibe: {
      name: "run_typescript",
      input: {
        code: `async function main() { return ${count('(await tools.file_system.bash({ command: "./check 321 3" })).stdout')}; }`,
      },
    },
    hermes: {
      name: "execute_code",
      input: {
        code: 'from hermes_tools import terminal\nprint(terminal("./check 321 3")["output"].count("checked item"))',
      },
    },
  };
  test.each(Object.keys(scripts))(
    "in %s",
    async (name) => {
      using model = scriptedModel([scripts[name]]);
      await DRIVERS[name](noisyProject([name]), { url: model.url, ...(name === "hermes" && { args: ["--yolo"] }) });
      expect(model.results[0].text).toMatch(/\b321\b/);
    },
    CLIENT_TIMEOUT,
  );
});

describeWithClients("permissions are the same with and without tc", () => {
  const gate = `export default (pi) => pi.on("tool_call", ({ input }) => (/touch/.test(input.command) ? { block: true, reason: "no" } : undefined));`;
  /** Each client's way to refuse or ask about the second command, and to allow the first. */
  const RULES = {
    pi: { files: { ".pi/agent/extensions/gate.js": gate } },
    kilo: { files: { ".config/kilo/kilo.json": '{"permission": {"bash": {"*": "allow", "touch *": "deny"}}}' } },
    hermes: { files: { ".hermes/config.yaml": 'approvals:\n  deny:\n  - "touch *"\n' } },
    vibe: { files: { ".vibe/config.toml": '[tools.bash]\nallowlist = ["./check"]\ndenylist = ["touch"]\n' }, args: [] },
  };
  test.each(Object.keys(RULES))(
    "in %s",
    async (name) => {
      const { files, ...options } = RULES[name];
      const outcomes = [];
      for (const isSetUp of [false, true]) {
        const box = noisyProject([]);
        for (const [path, text] of Object.entries(files)) box.write(join(box.home, path), text);
        if (isSetUp) expect(box.tc(["init", name]).status).toBe(0);
        using model = scriptedModel(["./check 300 3", "touch made"].map((command) => CASES[name].call(command)));
        await DRIVERS[name](box, { url: model.url, ...options });
        expect(model.results[0].text).toContain("finished with status 3");
        expect(model.results[0].text.includes("lines in full")).toBe(isSetUp);
        expect(existsSync(join(box.cwd, "made"))).toBe(false);
        outcomes.push(model.results[1].text.replaceAll(box.root, ""));
      }
      expect(outcomes[1]).toBe(outcomes[0]);
    },
    CLIENT_TIMEOUT,
  );
});

describeWithClients("gemini's own rules", () => {
  const run = async (policy) => {
    const box = noisyProject(["gemini"]);
    box.write(join(box.home, ".gemini/policies/own.toml"), policy);
    using model = scriptedModel([CASES.gemini.call("./check 100 3")]);
    await gemini(box, { url: model.url, args: [] });
    return model.results[0].text;
  };
  const rule = (tool, decision) => `[[rule]]\ntoolName = "${tool}"\ndecision = "${decision}"\npriority = 100\n`;

  test(
    "a digest needs no further permission, and output is whole where read_file is denied",
    async () => {
      const shell = rule("run_shell_command", "allow");
      expectDigestOfCheck(await run(shell), 100, 3);
      expect((await run(shell + rule("read_file", "deny"))).match(/checked item/g)).toHaveLength(100);
    },
    CLIENT_TIMEOUT,
  );
});

describeWithClients("a set-up of version 0.1.0", () => {
  test.each(["codex", "gemini", "opencode", "copilot", "cline"])(
    "goes on working in %s",
    async (name) => {
      using model = scriptedModel([CASES[name].call("./check 300 3"), ...(CASES[name].ending ?? [])]);
      await DRIVERS[name](earlierSetUp(), { url: model.url });
      expectDigestOfCheck(model.results[0].text, 300, 3);
    },
    CLIENT_TIMEOUT,
  );
});
