// `tc init AGENT --search` in the real clients.
import { expect } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { bash, clientTest, play } from "../support/claude-session.ts";
import { CASES, DRIVERS } from "../support/client-cases.ts";
import { describeWithClients } from "../support/clients.ts";
import { largeModule, noisyProject, putOnPath } from "../support/noisy-project.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const GUIDANCE = "tokcut search WORDS";
const FOUND = "export function priceOf7(";

function project(...init) {
  const box = noisyProject([], { files: { "prices.ts": largeModule(40) } });
  putOnPath(box);
  if (init.length) expect(box.tc(["init", ...init]).status).toBe(0);
  return box;
}

describeWithClients("--search", () => {
  clientTest(
    "Claude Code gets the guidance and searches unprompted, and without it asks as if tc were not set up",
    async () => {
      const allowed = [
        "search priceOf7",
        "refs shippingFor",
        "symbol priceOf9",
        "outline prices.ts",
        "read prices.ts 1-3",
        "map",
      ];
      const others = ["run -- touch made", "search a && touch made", "search a > made"];
      const turns = [...allowed, ...others].map((words) => bash(words, `tokcut ${words}`));
      const runs = [];
      for (const init of [[], ["claude"], ["claude", "--search"]]) {
        const box = project(...init);
        const { requests, ...results } = await play(box, turns, { args: [] });
        expect(existsSync(join(box.cwd, "made"))).toBe(false);
        const isGuided = JSON.stringify(requests[0].body).includes(GUIDANCE);
        runs.push({ isGuided, results: JSON.parse(JSON.stringify(results).replaceAll(box.root, "")) });
      }
      const [without, plain, { isGuided, results }] = runs;
      expect(plain).toEqual(without);
      expect([plain.isGuided, plain.results[allowed[0]].isError, isGuided]).toEqual([false, true, true]);
      expect(Object.keys(results).filter((words) => !results[words].isError)).toEqual(allowed);
      expect(results[allowed[0]].text).toContain(FOUND);
    },
  );

  clientTest("what the commands print arrives exactly, and enters memory", async () => {
    const box = project("claude", "--search");
    const turns = [
      bash("search", "tokcut search subtotal discount coupon"),
      bash("again", "tokcut search subtotal discount coupon"),
      bash("read", "tokcut read prices.ts 151-240"),
      bash("cat", "sed -n 151,240p prices.ts"),
    ];
    const { search, again, read, cat } = await play(box, turns);
    expect(search.text).toBe(box.tc(["search", "subtotal", "discount", "coupon"]).stdout.trimEnd());
    expect(read.text).toContain("priceOf32(");
    for (const { text } of [again, cat]) expect(text).toMatch(/^\[.*\bsame\b/m);
  });

  const ASKS = '{"permission": {"bash": {"*": "ask"}}}';
  const LOCKED_DOWN = {
    gemini: {},
    opencode: { ".config/opencode/opencode.json": ASKS },
    kilo: { ".config/kilo/kilo.json": ASKS },
  };
  for (const [name, files] of Object.entries(LOCKED_DOWN)) {
    clientTest(`${name} gets the guidance, and may search but run nothing else`, async () => {
      const box = project();
      for (const [path, text] of Object.entries(files)) box.write(join(box.home, path), text);
      box.tc(["init", name, "--search"]);
      using model = scriptedModel(
        ["tokcut search priceOf7", "tokcut run -- touch made"].map((it) => CASES[name].call(it)),
      );
      await DRIVERS[name](box, { url: model.url, args: [] });
      expect(JSON.stringify(model.requests)).toContain(GUIDANCE);
      expect(model.results[0].text).toContain(FOUND);
      expect(existsSync(join(box.cwd, "made"))).toBe(false);
    });
  }
});
