// Transcripts that the real clients wrote: resumed after `tc compact`, and replayed by `tc discover`.
import { expect } from "bun:test";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { bash, clientTest, play, read } from "../support/claude-session.ts";
import { codex, describeWithClients } from "../support/clients.ts";
import { expectDigestOfCheck, largeModule, noisyProject } from "../support/noisy-project.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { idIn } from "../support/tc.ts";
import { discovered } from "../transcripts/support.ts";

const TIERS = ["--recent", "2", "--digests", "1"];

const transcriptIn = (box, pattern) =>
  [...new Bun.Glob(pattern).scanSync({ cwd: box.home, absolute: true, dot: true })][0];
const tokensIn = (results) => Object.values(results).reduce((sum, { text = "" }) => sum + countTokens(text), 0);

function expectAgreement(figure, estimate, counted) {
  console.log(`${figure}: discover ${estimate}, counted ${counted} (${((estimate / counted - 1) * 100).toFixed(1)}%)`);
  expect(Math.abs(estimate / counted - 1)).toBeLessThan(0.1);
}

describeWithClients("transcripts of the real clients", () => {
  clientTest("Claude Code resumes a compacted copy, and discover foretells what tc saves", async () => {
    const project = (init) => noisyProject(init, { files: { "price.ts": largeModule(9) } });
    const turns = (box) => [
      [bash("failed", "./check 200 2"), read("read", join(box.cwd, "price.ts"))],
      bash("saved", "./check 5000 0"),
      bash("older", "./check 300 0"),
      bash("recent", "./check 100 0"),
    ];
    const [box, withTc] = [project([]), project(["claude"])];
    const first = await play(box, turns(box));
    const { toolOutput } = discovered(box);
    expectAgreement("Claude Code, received", toolOutput.received, tokensIn(first));
    const digested = await play(withTc, turns(withTc));
    expectAgreement("Claude Code, saved", toolOutput.saved, tokensIn(first) - tokensIn(digested));
    expect(discovered(withTc).toolOutput).toMatchObject({ saved: 0, withTc: 4 });

    const copy = join(box.cwd, "short.jsonl");
    expect(box.tc(["compact", transcriptIn(box, ".claude/projects/*/*.jsonl"), "-o", copy, ...TIERS]).status).toBe(0);
    const { requests } = await play(box, [{ say: "resumed" }], { args: ["--resume", copy], prompts: ["and now?"] });
    const blocks = requests.findLast(({ body }) => body.tools?.length).body.messages.flatMap(({ content }) => content);
    const results = blocks.filter(({ type }) => type === "tool_result");
    expect(results.map((block) => block.tool_use_id).sort()).toEqual(blocks.flatMap(({ id }) => id ?? []));
    const [failed, file, , older, recent] = results.sort((a, b) => a.tool_use_id.localeCompare(b.tool_use_id));
    expect(failed).toMatchObject({
      is_error: true,
      content: expect.stringMatching(/^Exit code 2\n/),
    });
    expectDigestOfCheck(failed.content, 200, 2);
    expect(file.content).not.toContain("\n");
    expect(box.tc(["show", idIn(file.content), "--raw"]).stdout).toBe(first.read.text);
    expectDigestOfCheck(older.content, 300, 0);
    expect(recent.content).toBe(first.recent.text);
  });

  clientTest("Claude Code sends a compacted copy with no thinking after the first changed result", async () => {
    const box = noisyProject([]);
    const thinking = (signature, calls) => ({ signature, calls, say: calls.length ? undefined : "done" });
    const checks = [300, 310, 100].map((lines) =>
      thinking(`signed-${lines}`, [bash(`${lines}`, `./check ${lines} 0`)]),
    );
    await play(box, [...checks, thinking("signed-last", [])]);
    const blocksSent = async (name, args) => {
      const copy = join(box.cwd, name);
      expect(box.tc(["compact", "-o", copy, ...TIERS, ...args]).status).toBe(0);
      const { requests } = await play(box, [{ say: "resumed" }], { args: ["--resume", copy], prompts: ["and now?"] });
      const { messages } = requests.findLast(({ body }) => body.tools?.length).body;
      expect(messages.filter(({ content }) => !content.length)).toEqual([]);
      const replies = messages.filter(({ role }) => role === "assistant").flatMap(({ content }) => content);
      return replies.map(({ type, signature, text }) => signature ?? text ?? type);
    };
    expect(await blocksSent("short.jsonl", [])).toEqual(["signed-300", "tool_use", "tool_use", "tool_use", "done"]);
  });

  clientTest("Codex resumes a compacted copy, and discover counts what it sent, not what it recorded", async () => {
    const box = noisyProject([]);
    const script = (as, cmd) => ({
      as,
      name: "exec",
      input: `// @exec: {"max_output_tokens": 50000}\ntext(await tools.exec_command({cmd: "${cmd}", max_output_tokens: 50000}))`,
    });
    using model = scriptedModel([
      script("failed", "./check 200 2"),
      script("long", "./check 3000 0"),
      script("recent", "./check 100 0"),
    ]);
    await codex(box, { url: model.url, model: null });
    expectAgreement("Codex, received", discovered(box).toolOutput.received, tokensIn(model.results));

    // Codex resumes by id, so the copy takes the original's place in another home.
    const original = transcriptIn(box, ".codex/sessions/**/*.jsonl");
    const other = noisyProject([]);
    other.write(original.replace(box.home, other.home), box.tc(["compact", original, ...TIERS]).stdout);
    const id = original.match(/([\da-f-]{36})\.jsonl$/)[1];
    await codex(other, { url: model.url, model: null, args: ["resume", id], prompt: "and now?" });
    const { input } = model.requests.at(-1).body;
    expect(JSON.stringify(input.at(-1))).toContain("and now?");
    const outputs = input.filter(({ type }) => type === "custom_tool_call_output");
    const [failed, long, recent] = outputs.map(({ output }) => JSON.parse(output.at(-1).text));
    expect(failed.exit_code).toBe(2);
    expectDigestOfCheck(failed.output, 200, 2);
    expectDigestOfCheck(long.output, 3000, 0);
    expect(model.results.recent.text).toContain(JSON.stringify(recent.output));
  });
});
