// The ledger against what a model really received from Claude Code, with and without tc.
import { expect } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { bash, clientTest, play } from "../support/claude-session.ts";
import { describeWithClients } from "../support/clients.ts";
import { statsIn } from "../support/ledger.ts";
import { footerCommand, noisyProject } from "../support/noisy-project.ts";
import { FIXTURES } from "../support/tc.ts";

const TOLERANCE = 0.1;

/** Captures of real tools, and the status that each ended with. */
const CAPTURES = {
  "pytest-verbose-colour": 1,
  "go-test-v-green": 0,
  "go-test-v-distinct": 1,
  "cargo-test-green-warnings": 0,
  "jest-npm-test": 1,
  "gxx-template-wall": 1,
  "apt-install": 0,
  "docker-logs-proxy": 0,
  "git-status-short": 0,
};

const COMMANDS = {
  ...Object.fromEntries(Object.entries(CAPTURES).map(([name, status]) => [name, `./replay ${name} ${status}`])),
  "small passing": "./check 3 0",
  "small failing": "./check 3 1",
  passing: "./check 700 0",
  failing: "./check 200 2",
  "large passing": "./check 100000 0",
  "large failing": "./check 90000 3",
};

function project(init) {
  const captured = (name) => [name, Bun.stripANSI(readFileSync(join(FIXTURES, "tools", `${name}.txt`), "utf8"))];
  const box = noisyProject(init, { files: Object.fromEntries(Object.keys(CAPTURES).map(captured)) });
  box.write("replay", '#!/bin/sh\ncat "$1"\nexit "$2"\n', { mode: 0o755 });
  return box;
}

const tokensOf = (content) =>
  typeof content === "string"
    ? countTokens(content)
    : content.reduce((sum, block) => sum + tokensOf(block.text ?? block.content ?? JSON.stringify(block.input)), 0);

/** The last request holds the whole conversation. */
function tokensReceived({ requests }) {
  const { system, messages } = requests.findLast(({ body }) => body.tools?.length).body;
  return messages.reduce((sum, { content }) => sum + tokensOf(content), tokensOf(system));
}

function expectAgreement(figure, ledger, counted) {
  console.log(`${figure}: ledger ${ledger}, counted ${counted} (${((ledger / counted - 1) * 100).toFixed(1)}%)`);
  expect(Math.abs(ledger / counted - 1)).toBeLessThan(TOLERANCE);
}

describeWithClients("the ledger in Claude Code", () => {
  clientTest("agrees within 10% with the tokens in the model's requests", async () => {
    const turns = Object.entries(COMMANDS).map(([name, command]) => bash(name, command));
    const goingBack = [
      (results) => bash("fetch", `${footerCommand(results.passing.text)} 100-250`),
      (results) => bash("fetch all", footerCommand(results["large passing"].text)),
      bash("rerun", `TC_RAW=1 ${COMMANDS.failing}`),
    ];
    const box = project(["claude"]);
    const [without, withTc] = await Promise.all([play(project([]), turns), play(box, [...turns, ...goingBack])]);
    const { total, recent } = statsIn(box, ["--limit", "100"]);

    // A failure passes through both the shell prefix and the hook.
    const runs = recent.filter((run) => !run.isRerun);
    expect(new Set(runs.map((run) => run.command)).size).toBe(runs.length);
    expect(total).toMatchObject({ fetches: 2, reruns: 1 });

    const recorded = Object.keys(COMMANDS).filter((name) => runs.some((run) => run.command === COMMANDS[name]));
    const sum = (results, names) => names.reduce((tokens, name) => tokens + countTokens(results[name].text), 0);
    for (const name of Object.keys(COMMANDS)) {
      if (!recorded.includes(name)) expect(withTc[name]).toEqual(without[name]);
    }
    expectAgreement("without tc", total.baseline, sum(without, recorded));
    expectAgreement("sent", total.sent, sum(withTc, recorded));
    expectAgreement(
      "fetch-backs and reruns",
      total.fetchTokens + total.rerunTokens,
      sum(withTc, ["fetch", "fetch all", "rerun"]),
    );
    expectAgreement("net saving", total.saved, tokensReceived(without) - tokensReceived(withTc));
  });
});
