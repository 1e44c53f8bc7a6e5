import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { largeModule } from "../support/noisy-project.ts";
import { sandbox } from "../support/tc.ts";
import { discovered, jsonLines, routine, rowsIn, SAVED_AS, transcript } from "./support.ts";

const of = (text, args = []) => discovered(sandbox({ "s.jsonl": text }), ["s.jsonl", ...args]);

/** Rows in Claude Code's form. */
const reply = (id, usage, command) => ({
  type: "assistant",
  uuid: `a-${id}`,
  message: { id, role: "assistant", usage, content: [{ type: "tool_use", id, name: "Bash", input: { command } }] },
});
const result = (id, content) => ({
  type: "user",
  uuid: `u-${id}`,
  message: { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] },
});
const input = (input_tokens) => ({ input_tokens });
const NOISY_CALL = [reply("1", input(1000), "./check"), result("1", routine(200))];

function withSessions() {
  const box = sandbox();
  const here = (name) => transcript(name).replaceAll("/home/dev/shop", box.cwd);
  box.write(join(box.home, ".claude/projects/shop/one.jsonl"), here("claude"));
  box.write(join(box.home, ".claude/projects/shop/one/subagents/agent-a.jsonl"), here("claude-subagent"));
  box.write(join(box.home, ".codex/sessions/2027/01/02/rollout-a.jsonl"), here("codex"));
  box.write(join(box.home, ".codex/archived_sessions/rollout-b.jsonl"), transcript("codex-code-mode"));
  return box;
}

describe("which transcripts are read", () => {
  test("this project's in the clients' folders, or with --all every one, and nothing is written", () => {
    const box = withSessions();
    const files = () => readdirSync(box.root, { recursive: true }).sort();
    const before = files();
    expect(discovered(box, ["--since", "all"])).toMatchObject({
      transcripts: { claude: 2, codex: 1 },
      skipped: { outOfScope: 1 },
    });
    expect(discovered(box, ["--since", "all", "--all"]).transcripts).toEqual({ claude: 2, codex: 2 });
    expect(files()).toEqual(before);
  });

  test("--since goes by each row's time", () => {
    const dated = (rows, timestamp) => rows.map((row) => ({ ...row, timestamp }));
    const later = [reply("2", input(4000), "./check"), result("2", routine(100))];
    const text = jsonLines([...dated(NOISY_CALL, "2020-01-01T12:00:00Z"), ...dated(later, "2020-03-01T12:00:00Z")]);
    expect(of(text, ["--since", "2020-02-01"])).toMatchObject({ toolOutput: { results: 1 }, billed: { total: 4000 } });
    expect(of(text, ["--since", "7d"]).skipped.outOfScope).toBe(1);
  });

  test.each(Object.entries(SAVED_AS))("a file saved with %s gives the same figures", (_, save) => {
    expect(of(save(transcript("claude")))).toEqual(of(transcript("claude")));
  });

  test("bad and unknown rows are counted and skipped", () => {
    const clean = of(jsonLines(NOISY_CALL));
    const odd = '{"type":"user","message":7}\n{"type":"new"}\nnot json\n[1]\n{"type":"user","mess\n';
    expect(of(odd + jsonLines(NOISY_CALL))).toEqual({
      ...clean,
      skipped: { ...clean.skipped, badRows: 3, otherRows: 2 },
    });
  });

  test.each([
    [["missing.jsonl"], "Cannot read missing.jsonl"],
    [["notes.txt"], "No Claude Code or Codex transcript"],
    [["--since", "2027-02-30"], "--since takes"],
    [["--all", "--project"], "not both"],
  ])("%j is refused", (args, message) => {
    const run = sandbox({ "notes.txt": "hello\n" }).tc(["discover", ...args]);
    expect(run.status).not.toBe(0);
    expect(run.stderr).toContain(message);
  });
});

describe("tool output", () => {
  test("the saving is the pipeline's own", () => {
    const box = sandbox();
    const piped = JSON.parse(box.tc(["pipe", "--json", "--cmd", "./check"], { input: routine(200) }).stdout);
    const { received, saved } = of(jsonLines(NOISY_CALL)).toolOutput;
    expect(received).toBeCloseTo(piped.tokensBefore, -1);
    expect(received - saved).toBeCloseTo(piped.tokensAfter, -1);
  });

  test("an output that Claude Code saved to a file counts as its preview", () => {
    const text = transcript("claude");
    const box = sandbox({
      "s.jsonl": text,
      [`s/tool-results/${text.match(/tool-results\/(\w+\.txt)/)[1]}`]: routine(2000),
    });
    const [whole, gone] = [discovered(box, ["s.jsonl"]).toolOutput, of(text).toolOutput];
    expect([gone.withoutTc, whole.withoutTc]).toEqual([3, 4]);
    expect(whole.received).toBe(gone.received);
    expect(whole.saved - gone.saved).toBeWithin(300, 600);
  });

  test("a read, a digest and a refusal save nothing", () => {
    const digest = sandbox().tc(["pipe"], { input: routine(200) }).stdout;
    const calls = [
      ["cat a.py", routine(200)],
      ["./check", digest],
      ["./check", `The user doesn't want this:\n${routine(200)}`],
    ];
    const rows = calls.flatMap(([command, text], n) => [reply(`${n}`, input(9000), command), result(`${n}`, text)]);
    expect(of(jsonLines(rows)).toolOutput).toMatchObject({ results: 3, saved: 0, withTc: 1, withoutTc: 0 });
  });

  test("unknown commands that stay long are named, without their secrets", () => {
    const word = (n) => Bun.hash(`${n}`).toString(36).replace(/\d/g, "");
    const prose = Array.from({ length: 150 }, (_, n) => [1, 2, 3, 4, 5].map((k) => word(n * 5 + k)).join(" ")).join(
      "\n",
    );
    const rows = [reply("2", input(9000), "PASS=hunter2 ./bin/audit --key hunter2"), result("2", prose)];
    const found = of(jsonLines([...NOISY_CALL, ...rows]));
    expect(found.deserveFilter.map(({ name }) => name)).toEqual(["audit"]);
    expect(JSON.stringify(found)).not.toContain("hunter2");
  });

  test("the text says that it is an estimate, and what code mode needs", () => {
    const { stdout } = withSessions().tc(["discover", "--all", "--since", "all"]);
    expect(stdout).toContain("This is an estimate. A replay cannot see the fetch-backs and reruns");
    expect(stdout).toContain("cache read 0.1");
    expect(stdout).toContain("tc init codex --gateway");
    expect(stdout).toMatch(/^Ran without tc .*\ncheck +8 /m);
  });
});

describe("the bill", () => {
  test("a message spread over rows, a repeated count and a forked session count once", () => {
    expect(of(transcript("claude")).billed).toMatchObject({ requests: 7, uncached: 25_000, output: 70 });
    const codex = rowsIn(transcript("codex")).flatMap((row) =>
      row.payload.type === "token_count" ? [row, row] : [row],
    );
    expect(of(jsonLines(codex)).billed).toEqual(of(transcript("codex")).billed);
    for (const name of ["claude", "codex"]) {
      const twice = discovered(sandbox({ "a.jsonl": transcript(name), "b.jsonl": transcript(name) }), ["."]);
      const { billed, toolOutput } = of(transcript(name));
      expect(twice).toMatchObject({ billed, toolOutput });
    }
  });

  test("a saved token is saved in each later request, until the context is compacted or shrinks", () => {
    const later = [2, 3, 4].map((n) => reply(`${n}`, input(9000), "true"));
    const timesSaved = (rows) => {
      const { billed, toolOutput } = of(jsonLines([...NOISY_CALL, ...rows]));
      return billed.saved / toolOutput.saved;
    };
    expect(timesSaved([])).toBe(0);
    expect(timesSaved(later)).toBe(3);
    expect(timesSaved(later.toSpliced(2, 0, { type: "system", subtype: "compact_boundary" }))).toBe(2);
    expect(timesSaved([later[0], reply("3", input(3000), "true")])).toBe(1);
    expect(timesSaved(later.map((row) => ({ ...row, isSidechain: true })))).toBe(0);
  });

  test("Codex's count, written after the result, is of the request before it", () => {
    const rows = rowsIn(transcript("codex"));
    const [first, second] = rows.flatMap((row, at) => (row.payload.type === "token_count" ? at + 1 : []));
    expect(of(jsonLines(rows.slice(0, first))).billed).toMatchObject({ requests: 1, saved: 0 });
    const { billed, toolOutput } = of(jsonLines(rows.slice(0, second)));
    expect(billed).toMatchObject({ requests: 2, saved: toolOutput.saved });
  });

  test("a token that would have been written to the cache and then read weighs 1.25 and then 0.1", () => {
    const written = reply("2", { cache_read_input_tokens: 1000, cache_creation_input_tokens: 4000 }, "true");
    const read = reply("3", { cache_read_input_tokens: 5000, input_tokens: 100, output_tokens: 20 }, "true");
    const { weighted, toolOutput } = of(jsonLines([...NOISY_CALL, written, read]));
    expect(weighted.billed).toBe(1000 + (100 + 5000) + (500 + 100 + 100));
    expect(weighted.saved).toBe(Math.round(toolOutput.saved * 1.35));
  });
});

describe("context memory", () => {
  const source = largeModule(9);
  const numbered = source.trimEnd().replace(
    /^/gm,
    (
      (line) => () =>
        `${++line}\t`
    )(0),
  );
  const read = (id) => [
    {
      ...reply(id),
      message: {
        id,
        role: "assistant",
        content: [{ type: "tool_use", id, name: "Read", input: { file_path: "/a.ts" } }],
      },
    },
    result(id, numbered),
  ];
  const cat = (id) => [reply(id, input(1000), "cat a.ts"), result(id, source)];
  const COMPACTION = { type: "system", subtype: "compact_boundary" };

  test.each([
    ["cat", cat],
    ["Read", read],
  ])("a second %s saves nearly all of itself, in the same context only", (_, call) => {
    const outputOf = (...rows) => of(jsonLines(rows.flat())).toolOutput;
    const twice = outputOf(call("1"), call("2"));
    expect(twice.remembered).toBe(1);
    expect(twice.saved / twice.received).toBeWithin(0.4, 0.5);
    expect(outputOf(call("1"), COMPACTION, call("2")).saved).toBe(0);
    expect(
      outputOf(
        call("1"),
        call("2").map((row) => ({ ...row, isSidechain: true })),
      ).saved,
    ).toBe(0);
    const apart = sandbox({ "a.jsonl": jsonLines(call("1")), "b.jsonl": jsonLines(call("2")) });
    expect(discovered(apart, ["."]).toolOutput.saved).toBe(0);
    expect(
      discovered(sandbox({ "s.jsonl": jsonLines([...call("1"), ...call("2")]) }), ["."], { env: { TC_MEMORY: "0" } })
        .toolOutput.saved,
    ).toBe(0);
  });
});
