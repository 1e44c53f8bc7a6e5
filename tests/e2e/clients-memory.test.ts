// Context memory in each real client besides Claude Code: it refers only to what this agent still has.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CASES, DRIVERS, TRUST } from "../support/client-cases.ts";
import { CLIENT_TIMEOUT, describeWithClients } from "../support/clients.ts";
import { largeModule, noisyProject } from "../support/noisy-project.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const FUNCTIONS = 20;
const functionsIn = ({ text }) => text.match(/priceOf/g)?.length ?? 0;
const SUMMARY = { say: "<summary>The prices were read.</summary>" };

function project(name) {
  return noisyProject([name], { files: { "prices.ts": largeModule(FUNCTIONS) } });
}

/** Reads the file with a command that differs each time, since some clients take repeated calls for a loop. */
function readerIn(name) {
  let lines = 200;
  return (as) => ({ as, ...CASES[name].call(`head -n ${lines++} prices.ts`) });
}

const SUBAGENTS = {
  gemini: { name: "invoke_agent", input: { agent_name: "generalist", prompt: "Be Ann." } },
  copilot: {
    name: "task",
    input: { agent_type: "general-purpose", name: "ann", description: "help", prompt: "Be Ann.", mode: "sync" },
  },
  opencode: { name: "task", input: { subagent_type: "general", description: "help", prompt: "Be Ann." } },
  kilo: { name: "task", input: { subagent_type: "general", description: "help", prompt: "Be Ann." } },
  hermes: { name: "delegate_task", input: { goal: "Be Ann." } },
};

for (const [name, { call, ending = [] }] of Object.entries(CASES)) {
  describeWithClients(`memory in ${name}`, () => {
    test(
      "a repeat is a reference until the context is compacted, and the ledger names the model",
      async () => {
        const [box, read] = [project(name), readerIn(name)];
        // Clients keep the first and the latest messages whole, and some count the tokens themselves.
        const thought = (n) =>
          Array.from({ length: name === "cline" ? 6000 : 2000 }, (_, at) => Bun.hash(`${n}/${at}`).toString(36));
        const fillers = (from, count) =>
          Array.from({ length: count }, (_, at) => ({
            say: thought(from + at).join(" "),
            calls: [call(`echo ${from + at}`)],
          }));
        // The same turn serves as the summary, if the client asks for one with its tools on offer.
        const afterwards = [1, 2, 3, 4, 5].map((n) => ({ ...SUMMARY, calls: [call(`echo after ${n}`)] }));
        const overflow = { calls: [call("echo full")], inputTokens: 900_000 };
        const turns = [
          ...fillers(0, 2),
          read("first"),
          read("second"),
          read("askedAgain"),
          ...fillers(2, 8),
          overflow,
          ...afterwards,
          read("last"),
        ];
        // Copilot CLI writes its transcript a tenth of a second late, which a real model's delay covers.
        const paced = turns.map((turn) => () => Bun.sleep(name === "copilot" ? 250 : 0).then(() => turn));
        using model = scriptedModel([...paced, ...ending]);
        await DRIVERS[name](box, { url: model.url });
        const { first, second, askedAgain, last } = model.results;
        expect([first, second, askedAgain, last].map(functionsIn)).toEqual([FUNCTIONS, 0, FUNCTIONS, FUNCTIONS]);

        const [journal] = new Bun.Glob("journal/*.jsonl").scanSync({
          cwd: join(box.home, ".local/share/tc"),
          absolute: true,
        });
        const entry = JSON.parse(readFileSync(journal, "utf8").trimEnd().split("\n").at(-1));
        expect(entry).toMatchObject({
          via: name,
          model: expect.stringMatching(/^(?:scripted|m|gemini-.*)$/),
          counter: "estimate",
        });
      },
      CLIENT_TIMEOUT,
    );

    test.if(name in SUBAGENTS)(
      "a subagent and its parent each get what only the other has seen",
      async () => {
        const [box, read] = [project(name), readerIn(name)];
        box.write("costs.ts", largeModule(FUNCTIONS).replaceAll("cart", "basket"));
        const other = (as) => ({ as, ...call("cat costs.ts") });
        // Hermes does not wait for its subagent.
        const onceDone = async (results) => {
          for (let wait = 0; wait < 300 && !results.childsOwn; wait++) await Bun.sleep(100);
          return other("childsInParent");
        };
        using model = scriptedModel([read("own"), SUBAGENTS[name], onceDone], {
          "Be Ann.": [read("parentsInChild"), other("childsOwn")],
        });
        await DRIVERS[name](box, { url: model.url });
        const { own, parentsInChild, childsOwn, childsInParent } = model.results;
        expect([own, parentsInChild, childsOwn, childsInParent].map(functionsIn)).toEqual(Array(4).fill(FUNCTIONS));
      },
      CLIENT_TIMEOUT,
    );
  });
}

describeWithClients("a plugin that is set up twice", () => {
  test.each(["opencode", "pi", "vibe", "gemini", "codex", "copilot", "cline"])(
    "does not take a result for its own repeat in %s",
    async (name) => {
      const box = project(name);
      box.exec(["git", "init", "-q"]);
      box.tc(["init", name, "--project"]);
      using model = scriptedModel([readerIn(name)("first"), ...(CASES[name].ending ?? [])]);
      await DRIVERS[name](box, { url: model.url, ...TRUST[name]?.(box.cwd) });
      expect(functionsIn(model.results.first)).toBe(FUNCTIONS);
    },
    CLIENT_TIMEOUT,
  );
});
