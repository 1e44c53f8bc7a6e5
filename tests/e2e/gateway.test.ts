// What a model receives from the real clients through the gateway.
import { expect, test } from "bun:test";
import { CLIENT_TIMEOUT, claude, codex, describeWithClients, opencode } from "../support/clients.ts";
import { recordsIn } from "../support/ledger.ts";
import { expectDigestOfCheck, footerCommand, noisyProject } from "../support/noisy-project.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/serve.ts";

const TURNS = 24;
const RESTART_AT = 12;

describeWithClients("the gateway", () => {
  test(
    "Codex in code mode gets digests, and no earlier message changes over 24 turns and a restart",
    async () => {
      const box = noisyProject([]);
      const script = (cmd, part = "") => ({
        name: "exec",
        input: `text((await tools.exec_command(${JSON.stringify({ cmd })}))${part})`,
      });
      const checks = Array.from({ length: TURNS }, (_, turn) => [turn === 3 ? 20_000 : 300 + turn, turn % 2 ? 3 : 0]);
      // Codex reads the two streams apart, so a line on standard error could land in the middle that it cuts out.
      const turns = checks.map(([lines, status], turn) =>
        script(`./check ${lines} ${status} 2>&1`, turn % 4 < 2 ? ".output" : ""),
      );
      // Codex asks again when the old gateway goes in the middle of a request.
      const restart = async () => {
        await gateway.stop();
        gateway = await startServer(box, ["--upstream", `${model.url}/v1`, "--port", port], { TC_BUDGET: "50" });
        return { say: "never delivered" };
      };
      turns.splice(RESTART_AT, 0, restart);
      using model = scriptedModel([
        ...turns,
        (results) => ({ as: "fetched", ...script(`${footerCommand(results[1].text)} 101-200`) }),
      ]);
      let gateway = await startServer(box, ["--upstream", `${model.url}/v1`]);
      const { port } = new URL(gateway.url);
      try {
        expect(box.tc(["init", "codex", "--gateway", "--port", port]).status).toBe(0);
        const env = { CODEX_API_KEY: "dummy-key" };
        expect((await codex(box, { url: gateway.url, model: null, provider: false, env })).status).toBe(0);
      } finally {
        await gateway.stop();
      }

      for (const [turn, [lines, status]] of checks.entries()) {
        expectDigestOfCheck(model.results[turn].text, lines, status);
        expect(model.results[turn].text).toStartWith("Script completed");
        if (turn % 4 >= 2) expect(model.results[turn].text).toContain(`"exit_code":${status}`);
      }
      expect(model.results.fetched.text.match(/checked item/g)).toHaveLength(100);
      const histories = model.requests.map(({ body }) => body.input.map((item) => JSON.stringify(item)));
      expect(histories.length).toBeGreaterThan(TURNS);
      for (const [index, earlier] of histories.slice(0, -1).entries()) {
        expect(histories[index + 1].slice(0, earlier.length)).toEqual(earlier);
      }
      expect(model.requests.at(-1).headers.authorization).toBe("Bearer dummy-key");
      const records = recordsIn(box).filter(({ via }) => via === "gateway");
      expect(records.map(({ command }) => command)).toEqual(checks.map((words) => `./check ${words.join(" ")} 2>&1`));
      expect(records[0].project).toBe(box.cwd);
    },
    CLIENT_TIMEOUT,
  );

  const CLIENTS = [
    ["Codex with direct tools", codex, (cmd) => ({ name: "exec_command", input: { cmd } }), "exited with code 3"],
    [
      "Claude Code",
      claude,
      (command) => ({ name: "Bash", input: { command } }),
      "Exit code 3",
      ["--allowedTools", "Bash"],
    ],
    ["opencode", opencode, (command) => ({ name: "bash", input: { command, description: "run" } }), "status 3"],
  ];
  for (const [title, client, call, status, args] of CLIENTS) {
    test(
      `${title} gets digests that stay`,
      async () => {
        const box = noisyProject([]);
        using model = scriptedModel([call("./check 250 0"), call("./check 250 3"), call("./check 1 0")]);
        await using gateway = await startServer(box, ["--upstream", model.url]);
        await client(box, { url: gateway.links.gateway.slice(0, -1), args });
        expectDigestOfCheck(model.results[0].text, 250, 0);
        expectDigestOfCheck(model.results[1].text, 250, 3);
        expect(model.results[1].text).toContain(status);
        expect(JSON.stringify(model.requests)).not.toContain("checked item 100 of");
      },
      CLIENT_TIMEOUT,
    );
  }
});
