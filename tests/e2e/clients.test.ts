// What the model really receives from each client besides Claude Code, after `tc init`.
import { expect, test } from "bun:test";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CLIENT_TIMEOUT, cline, codex, copilot, describeWithClients, gemini, opencode } from "../support/clients.ts";
import { expectDigestOfCheck, footerCommand, largeModule, noisyProject, putOnPath } from "../support/noisy-project.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { sandbox, TC } from "../support/tc.ts";

const DRIVERS = { gemini, opencode, codex, copilot, cline };
const bash = (command) => ({ name: "bash", input: { command, description: "run" } });

const CASES = {
  gemini: { call: (command) => ({ name: "run_shell_command", input: { command } }), status: "Exit Code: 3" },
  opencode: { call: bash },
  codex: { call: (cmd) => ({ name: "exec_command", input: { cmd } }), status: "exited with code 3", cutsFirst: true },
  copilot: { call: bash, status: "completed with exit code 3>" },
  cline: {
    call: (command) => ({ name: "run_commands", input: { commands: [command] } }),
    status: "exited with code 3",
    cutsFirst: true,
    ending: [{ name: "submit_and_exit", input: { summary: "All the checks have been run.", verified: true } }],
  },
};

/** These clients load a project's hooks only once the user trusts it. */
const TRUST = {
  codex: (folder) => ({ args: ["-c", `projects={"${folder}"={trust_level="trusted"}}`] }),
  copilot: () => ({ env: { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true" } }),
};

for (const [name, { call, status, cutsFirst, ending = [] }] of Object.entries(CASES)) {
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
        expect(JSON.stringify(model.requests)).toContain("Reply briefly, result first.");
      },
      CLIENT_TIMEOUT,
    );

    test(
      "a project's set-up works, and so do commands once tc is deleted",
      async () => {
        const program = join(sandbox().root, "it's tc");
        copyFileSync(TC, program);
        const box = noisyProject([name, "--project"], { program });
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

describeWithClients("memory in opencode", () => {
  test(
    "refers to an earlier output until the context is compacted, even when set up twice",
    async () => {
      const box = noisyProject(["opencode"], { files: { "prices.ts": largeModule(40) } });
      box.tc(["init", "opencode", "--project"]);
      const cat = (as) => ({ as, ...bash("cat prices.ts") });
      const overflow = { calls: [bash("true")], inputTokens: 199_000 };
      const range = (as) => ({ as, ...bash("sed -n 1,120p prices.ts") });
      using model = scriptedModel([range("first"), range("second"), overflow, cat("compacted")]);
      await opencode(box, { url: model.url });
      const counts = ["first", "second", "compacted"].map((as) => model.results[as].text.match(/priceOf/g)?.length);
      expect(counts).toEqual([20, undefined, 40]);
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
