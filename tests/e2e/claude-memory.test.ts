// Context memory in the real Claude Code: it refers only to what this agent has in its current context.
import { expect } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, clientTest, editSettings, play, read, subagent } from "../support/claude-session.ts";
import { describeWithClients } from "../support/clients.ts";
import { largeModule, noisyProject } from "../support/noisy-project.ts";
import { TC } from "../support/tc.ts";

const SOURCE = largeModule(40);
const END = { say: "done" };
const isWhole = ({ text }) => text.match(/priceOf/g)?.length === 40;

function project() {
  const box = noisyProject(["claude"], { files: { "prices.ts": SOURCE } });
  return { box, file: join(box.cwd, "prices.ts") };
}

describeWithClients("memory in Claude Code", () => {
  clientTest("a repeated Read is a reference, asking again gets the text, and Edit still works", async () => {
    const { box, file } = project();
    const edit = { name: "Edit", input: { file_path: file, old_string: "priceOf7(", new_string: "costOf7(" } };
    const turns = [read("first", file), read("second", file), read("third", file), read("fourth", file), edit];
    const { first, second, third } = await play(box, turns, { args: ["--allowedTools", "Edit"] });
    expect([first, second, third].map(isWhole)).toEqual([true, false, true]);
    expect(second.text).toMatch(/same.*repeat this Read/s);
    expect(readFileSync(file, "utf8")).toContain("costOf7(");
  });

  clientTest("a Read that overlaps an earlier one keeps true line numbers", async () => {
    const { box, file } = project();
    const turns = [read("top", file, { offset: 1, limit: 120 }), read("lower", file, { offset: 31, limit: 150 })];
    const { lower, requests } = await play(box, turns);
    const numbered = [...lower.text.matchAll(/^(\d+)\t(.*)$/gm)];
    expect(Number(numbered[0][1])).toBeWithin(110, 122);
    expect(numbered.at(-1)[1]).toBe("180");
    for (const [, number, line] of numbered) expect(line).toBe(SOURCE.split("\n")[number - 1]);
    expect(JSON.stringify(requests.at(-1).body.messages)).toContain("repeat this Read");
  });

  clientTest("a second copy of the hook does not take a result for its own repeat", async () => {
    const { box, file } = project();
    const hooks = [{ type: "command", command: "sh", args: ["-c", 'sleep 0.3; exec "$0" hook', TC] }];
    editSettings(box, (settings) => settings.hooks.PostToolUse.push({ matcher: "Read", hooks }));
    expect(isWhole((await play(box, [read("first", file)])).first)).toBe(true);
  });

  clientTest("a subagent gets what only its parent has seen", async () => {
    const { box, file } = project();
    const subagents = { "Be Ann.": [read("own", file), read("again", file)] };
    const { own, again } = await play(box, [read("parent", file), subagent("Be Ann.")], { subagents });
    expect([own, again].map(isWhole)).toEqual([true, false]);
  });

  for (const [prompt, turnsBetween, isKept] of [
    ["go on", [END], true],
    ["/compact", [END, { say: "<summary>Read a file.</summary>" }], false],
    ["/clear", [END], false],
  ]) {
    clientTest(`after "${prompt}", memory is ${isKept ? "kept" : "gone"}`, async () => {
      const { box, file } = project();
      // The transcript is written a moment after the prompt, which a real model's delay covers.
      const readAgain = () => Bun.sleep(500).then(() => read("after", file));
      const prompts = isKept ? ["go", prompt] : ["go", prompt, "go on"];
      const { after } = await play(box, [read("before", file), ...turnsBetween, readAgain], { prompts });
      expect(isWhole(after)).toBe(!isKept);
    });
  }

  for (const enabled of [false, true]) {
    clientTest(`a run is compared only with the one before it, ${enabled ? "in" : "outside"} the sandbox`, async () => {
      const { box } = project();
      editSettings(box, (settings) => Object.assign(settings, { sandbox: { enabled } }));
      box.write("build", '#!/bin/sh\n[ -e broken ] && echo "no" && exit 2\ngrep -h export prices.ts\n', {
        mode: 0o755,
      });
      const { same, mended } = await play(box, [
        bash("first", "./build"),
        bash("same", "./build"),
        bash("break", "touch broken"),
        bash("failing", "./build"),
        bash("mend", "rm broken"),
        bash("mended", "./build"),
      ]);
      expect(same.text).toContain("last run");
      expect(mended.text).not.toContain("last run");
    });
  }
});
