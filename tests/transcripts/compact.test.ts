import { describe, expect, test } from "bun:test";
import { linkSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { caseNamed } from "../support/fixtures.ts";
import { largeModule } from "../support/noisy-project.ts";
import { idIn, sandbox, TC } from "../support/tc.ts";
import { jsonLines, routine, SAVED_AS, transcript } from "./support.ts";

const TIERS = ["--recent", "1", "--digests", "1"];
const ONLY_IDS = ["--recent", "1", "--digests", "0"];
const ONE_LINE = /^(?:\[.*\] )?\[\d+ lines? in full: .* show \w+ .*\]$/;

/** For each API: a call with its result, and the results of a list. */
const APIS = {
  anthropic: {
    step: (id, { name, input, text, isError }) => [
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: routine(90), signature: "s" },
          { type: "tool_use", id, name, input },
        ],
      },
      {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: id, is_error: isError, content: [{ type: "text", text }] }],
      },
    ],
    results: (list) => list.flatMap(({ content: [block] }) => (block.tool_use_id ? block.content[0].text : [])),
  },
  chat: {
    step: (id, { name, input, text }) => [
      {
        role: "assistant",
        content: routine(90),
        tool_calls: [{ id, function: { name, arguments: JSON.stringify(input) } }],
      },
      { role: "tool", tool_call_id: id, content: text },
    ],
    results: (list) => list.flatMap(({ role, content }) => (role === "tool" ? content : [])),
  },
  responses: {
    step: (call_id, { name, input, text }) => [
      { type: "reasoning", encrypted_content: routine(90) },
      { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
      { type: "function_call_output", call_id, output: text },
    ],
    results: (list) => list.flatMap(({ output }) => output ?? []),
  },
};

const run = (text, command = "./check", isError) => ({ name: "bash", input: { command }, text, isError });
const listOf = (steps, api = APIS.anthropic) => [
  { role: "user", content: routine(100) },
  ...steps.flatMap((step, n) => api.step(`c${n}`, step)),
];

/** The results of these steps once a later reply has made them old. */
function aged(steps, args = ONLY_IDS, box = sandbox(), env = {}) {
  const { stdout } = box.tc(["compact", ...args], { input: JSON.stringify(listOf([...steps, run("ok")])), env });
  return APIS.anthropic.results(JSON.parse(stdout)).slice(0, -1);
}

describe("message lists", () => {
  test.each(Object.entries(APIS))("%s: an id, a digest, the original, and all else as it was", (_, api) => {
    const box = sandbox();
    const texts = [routine(200), routine(210), routine(220)];
    const spelled = (results) =>
      JSON.stringify(
        listOf(
          results.map((text) => run(text)),
          api,
        ),
        null,
        1,
      );
    const copy = box.tc(["compact", "--keep-thinking", ...TIERS], { input: spelled(texts) }).stdout;
    const [oldest, older, recent] = api.results(JSON.parse(copy));
    expect(copy).toBe(spelled([oldest, older, recent]));
    expect(oldest).toMatch(ONE_LINE);
    expect(older).toMatch(/^checked item 1 of[\s\S]{1,400}lines in full/);
    expect(recent).toBe(texts[2]);
    expect([oldest, older].map((text) => box.tc(["show", idIn(text), "--raw"]).stdout)).toEqual(texts.slice(0, 2));
    expect(box.tc(["compact", ...TIERS], { input: copy }).stdout).toBe(copy);
    expect(JSON.parse(box.tc(["stats", "--json"]).stdout).total.outputs).toBe(0);
  });

  test("a request keeps the spelling of its other values, and JSON Lines work too", () => {
    const list = listOf([run(routine(200)), run("ok")]);
    const request = (messages) => `{"seed": 12345678901234567890, "t": 1.0, "s": "\\u00e9é", "messages": ${messages}}`;
    const box = sandbox();
    const compacted = (input) => box.tc(["compact", ...ONLY_IDS], { input }).stdout;
    const short = compacted(JSON.stringify(list));
    expect(short.length).toBeLessThan(JSON.stringify(list).length - 5000);
    expect(compacted(request(JSON.stringify(list)))).toBe(request(short));
    expect(compacted(jsonLines(list))).toBe(jsonLines(JSON.parse(short)));
  });

  test("a file that was read is never a digest, but becomes an id", () => {
    const reads = [
      { name: "Read", input: { file_path: "a.ts" }, text: largeModule(9) },
      run(largeModule(8), "cat b.ts"),
    ];
    expect(aged(reads, ["--recent", "1"])).toEqual([largeModule(9), largeModule(8)]);
    for (const text of aged(reads)) expect(text).toMatch(ONE_LINE);
  });

  test("what a person or a subagent said in a result stays", () => {
    const tools = ["AskUserQuestion", "request_user_input", "Agent"];
    const steps = tools.map((name) => ({ name, input: {}, text: routine(200) }));
    steps.push(run(`The user doesn't want to proceed. The user said:\n${routine(200)}`, "./check", true));
    expect(aged(steps)).toEqual(steps.map(({ text }) => text));
    const reminder = "\n<system-reminder>The user says: stop.</system-reminder>";
    expect(aged([run(routine(200) + reminder)])[0]).toEndWith(`]${reminder}`);
  });

  test("the failures of an old output are named, even where its status was lost", () => {
    const { bytes, command } = caseNamed("pytest-verbose-colour");
    const text = Bun.stripANSI(bytes.toString());
    const names = [...text.matchAll(/^FAILED \S+::(\w+)/gm)].map(([, name]) => name);
    expect(names).not.toBeEmpty();
    for (const short of aged([run(text, command, true), run(text, "cat a.py; pytest | tail -900")])) {
      for (const name of names) expect(short).toContain(name);
    }
    expect(aged([run(`${routine(200)}the till is shut\n`, "./check", true)])[0]).toContain("the till is shut");
  });

  test("what cannot be stored is not cut", () => {
    const box = sandbox({ file: "" });
    const blocked = { TC_HOME: join(box.cwd, "file", "home"), TMPDIR: join(box.cwd, "file", "tmp") };
    const steps = [run(routine(200)), run(routine(210))];
    for (const env of [blocked, { TC_STORE: "false" }])
      expect(aged(steps, TIERS, box, env)).toEqual([routine(200), routine(210)]);
  });
});

describe("transcripts", () => {
  const compacted = (input) => sandbox().tc(["compact", ...ONLY_IDS], { input });

  test.each(["claude", "codex", "codex-code-mode"])("%s: only the text of results changes", (name) => {
    const [before, after] = [transcript(name), compacted(transcript(name)).stdout].map((text) => text.split("\n"));
    const withoutResults = (row) =>
      row &&
      JSON.stringify(JSON.parse(row), function (key, value) {
        return key === "output" || (key === "content" && this.type === "tool_result") ? undefined : value;
      });
    expect(after.map(withoutResults)).toEqual(before.map(withoutResults));
    const changed = after.filter((row, at) => row !== before[at]);
    expect(changed).toHaveLength(name === "claude" ? 5 : 3);
    expect(changed[0]).toMatch(/(?:code|code\\":) ?2.*error: item 150 has no price \(src\/catalogue.c:42\)/);
  });

  test.each(Object.entries(SAVED_AS))("a file saved with %s gives the same copy", (name, save) => {
    const clean = compacted(transcript("codex")).stdout;
    expect(compacted(save(transcript("codex"))).stdout).toBe(name === "UTF-16" ? clean : save(clean));
  });

  test("a broken row is copied and counted", () => {
    const [first, ...rest] = transcript("claude").split("\n");
    const { stdout, stderr } = compacted([first, '{"type":"user","message":[', ...rest].join("\n"));
    expect(stdout.split("\n").toSpliced(1, 1).join("\n")).toBe(compacted(transcript("claude")).stdout);
    expect(stderr).toContain("not JSON, copied as they are: 1.");
  });

  test.each([
    ["\n", "is empty"],
    ["hello\n", "holds no messages"],
    ['[\n{"role":"user","content":"a"},\n{"role": }]', "line 3"],
  ])("%j is refused", (input, message) => {
    const { status, stdout, stderr } = compacted(input);
    expect([status > 0, stdout]).toEqual([true, ""]);
    expect(stderr).toContain(message);
  });
});

test("with no input, the project's latest conversation is taken", () => {
  const box = sandbox();
  expect(box.tc(["compact"]).stderr).toContain("No conversation of");
  const files = [
    [".claude/projects/shop/old.jsonl", "claude", box.cwd],
    [".codex/sessions/2027/01/02/rollout-new.jsonl", "codex", box.cwd],
    [".claude/projects/shop/old/subagents/agent-a.jsonl", "claude-subagent", box.cwd],
    [".claude/projects/other/newest.jsonl", "claude", "/home/dev/other"],
  ].map(([path, name, cwd], at) => {
    const file = box.write(join(box.home, path), transcript(name).replaceAll("/home/dev/shop", cwd));
    utimesSync(file, 1e9 + at, 1e9 + at);
    return file;
  });
  const { stdout, stderr } = box.tc(["compact", ...ONLY_IDS]);
  expect(stderr).toContain(files[1]);
  expect(stdout).toBe(box.tc(["compact", files[1], ...ONLY_IDS]).stdout);
  expect(JSON.parse(box.tc(["compact", "--latest", "--dry-run", "--json"], { input: "x" }).stdout).file).toBe(files[1]);
});

describe("the original", () => {
  test("is never written to, by any name", () => {
    const box = sandbox({ "s.jsonl": transcript("claude"), other: "mine" });
    const path = (name) => join(box.cwd, name);
    symlinkSync("s.jsonl", path("soft"));
    linkSync(path("s.jsonl"), path("hard"));
    for (const rest of [
      "s.jsonl -o ./s.jsonl",
      "s.jsonl -o soft",
      "s.jsonl -o hard",
      "-o hard < s.jsonl",
      "soft >> s.jsonl",
    ]) {
      expect(box.exec(["sh", "-c", `"$0" compact ${rest}`, TC]).stderr).toContain("is the original");
    }
    expect(box.tc(["compact", "s.jsonl", "-o", "other"]).stderr).toContain("other exists");
    expect(box.tc(["compact", "s.jsonl", "-o", "new", ...TIERS]).stdout).toContain("Tool results: 6,");
    expect(statSync(path("new")).mode & 0o777).toBe(0o600);
    expect(readFileSync(path("s.jsonl"), "utf8")).toBe(transcript("claude"));
  });
});
