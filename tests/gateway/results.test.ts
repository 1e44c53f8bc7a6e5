// Which texts of a request change, and how.
import { afterAll, describe, expect, test } from "bun:test";
import fc from "fast-check";
import { recordsIn } from "../support/ledger.ts";
import { largeModule } from "../support/noisy-project.ts";
import { idIn, sandbox } from "../support/tc.ts";
import { APIS, FAILURE, fakeUpstream, startGateway, step } from "./support.ts";

const box = sandbox();
const upstream = fakeUpstream();
const gateway = await startGateway(box, upstream);
afterAll(async () => {
  await gateway.stop();
  upstream[Symbol.dispose]();
});

const sent = async (output, input, name, api) =>
  (await gateway.outputs([step(crypto.randomUUID(), output, input, name)], api))[0];

const decisions = () => recordsIn(box).filter(({ kind }) => kind === "output");

function expectDigest(text, original = FAILURE) {
  expect(text).toContain("error: item 7 has no price");
  expect(text.length).toBeLessThan(1000);
  expect(box.tc(["show", idIn(text), "--raw"]).stdout).toBe(original);
}

describe.each(Object.entries(APIS))("%s", (name, api) => {
  test("a new result is digested, and one that was already answered is not", async () => {
    const [old, fresh] = await gateway.outputs([step(`${name}-1`), step(`${name}-2`)], api);
    expect(old).toBe(FAILURE);
    expectDigest(fresh);
  });

  test("only the text among a result's parts changes", async () => {
    const others = [
      { type: "image", source: { data: "A".repeat(9000) } },
      { type: "novel", text: FAILURE },
    ];
    const [text, ...rest] = await sent(
      [{ type: "text", text: FAILURE, mark: 1 }, ...others],
      undefined,
      undefined,
      api,
    );
    expectDigest(text.text);
    expect([text.mark, rest]).toEqual([1, others]);
  });

  test("every other byte passes, whatever the spelling", async () => {
    const digest = JSON.stringify(await sent(FAILURE, undefined, undefined, api));
    const odd = '"z":12345678901234567890123, "1":1.0e0,"a":"\\u00e9é\\/語😀"';
    const property = fc.asyncProperty(fc.json(), fc.constantFrom("", "\t", "  "), async (extra, indent) => {
      const request = { user: FAILURE.slice(1), ...api.body([step(name)]) };
      const body = `{${odd},"extra":${extra},${JSON.stringify(request, null, indent).slice(1)}\r\n`;
      expect(await gateway.send(api.path, body)).toBe(body.replace(JSON.stringify(FAILURE), () => digest));
    });
    await fc.assert(property, { seed: 7, numRuns: 25 });
  });
});

test("the host's header and trailer stay, and the call gives the command, status and folder", async () => {
  const header = "Chunk ID: 3df130\nWall time: 0.1 seconds\nProcess exited with code 3\nOutput:\n";
  const [first] = await gateway.outputs([step("codex", header + FAILURE, { cmd: "make all" }, "exec_command")]);
  expect(first).toStartWith(header);
  expectDigest(first);
  expect(decisions().at(-1)).toMatchObject({ via: "gateway", command: "make all", exitCode: 3 });

  const reminder = `\n<system-reminder>\n${"The user says: stop.\n".repeat(9)}</system-reminder>`;
  const request = APIS.messages.body([step("claude", `Exit code 2\n${FAILURE}${reminder}`)]);
  const body = await gateway.send("v1/messages", {
    system: "Primary working directory: /srv/café\nIs git",
    ...request,
  });
  const [second] = APIS.messages.outputs(JSON.parse(body));
  expect(second).toStartWith("Exit code 2\n");
  expect(second).toEndWith(reminder);
  expectDigest(second);
  expect(decisions().at(-1)).toMatchObject({ exitCode: 2, project: "/srv/café" });
});

test("reads, fetch-backs, people's words and digests are left alone", async () => {
  const digest = await sent();
  const calls = [
    ["Read", { file_path: "app.log" }],
    ["str_replace_editor", { command: "view", path: "a.txt" }],
    ["bash", { command: "sed -n 1,500p notes.txt" }],
    ["shell", { command: ["bash", "-lc", "cat notes.txt"] }],
    ["bash", { command: `tc show ${idIn(digest)}` }],
    ["bash", { command: "TC_RAW=1 ./check" }],
    ["fetch_output", { id: idIn(digest) }],
    ["AskUserQuestion", {}],
  ];
  for (const [index, [name, input]] of calls.entries()) {
    const [, output] = await gateway.outputs([step("shell", "ok"), step(`left-${index}`, FAILURE, input, name)]);
    expect([name, input, output === FAILURE]).toEqual([name, input, true]);
  }
  expect(await sent(`${FAILURE}${digest}`)).toBe(`${FAILURE}${digest}`);
  const refusal = `The user doesn't want to proceed with this tool use. The user said:\n${FAILURE}`;
  expect(await sent(refusal)).toBe(refusal);
  const orphan = JSON.stringify({ input: APIS.responses.body([step("orphan")]).input.slice(1) });
  expect(await gateway.send("v1/responses", orphan)).toBe(orphan);
});

test("nothing is hidden from an agent that has no way to get it back", async () => {
  expect(await sent(FAILURE, {}, "run_checks")).toContain("item 200 of");
  expectDigest((await gateway.outputs([step("shell", "ok"), step("own", FAILURE, {}, "run_checks")]))[1]);
  await using own = await startGateway(box, upstream, { args: ["--retrieval", "fetch_output({id})"] });
  expect((await own.outputs([step("named", FAILURE, {}, "run_checks")]))[0]).toMatch(/in full: fetch_output\(\w{8}\)/);
});

describe("code mode", () => {
  const run = (cmd) => `await tools.exec_command({cmd: '${cmd}'})`;
  const result = (exit_code, output = FAILURE) => ({ chunk_id: "cec71c", exit_code, original_token_count: 9, output });

  test("results that are printed as JSON stay JSON", async () => {
    const printed = JSON.stringify([result(0), { value: result(3) }], null, 2);
    const [passed, { value: failed }] = JSON.parse(await sent(printed, `text([${run("a")}, ${run("b")}])`, "exec"));
    expectDigest(passed.output);
    expect(failed).toEqual(result(3, passed.output));
    expect(decisions().slice(-2)).toMatchObject([
      { command: "a", exitCode: 0 },
      { command: "b", exitCode: 3 },
    ]);
  });

  test("a result that was cut within an escape is digested, under the warning", async () => {
    const warning = "Warning: truncated output (original token count: 9)\nTotal output lines: 1\n\n";
    const cut = JSON.stringify(result(1)).replace("\\nchecked item 200", "\\…99 tokens truncated…");
    const text = await sent(warning + cut, `text(${run("a")})`, "exec");
    expect(text).toStartWith(warning);
    expect(JSON.parse(text.slice(warning.length)).output).toContain("lines in full");
  });

  test("what may be a file stays, beside a failure that is digested", async () => {
    const printed = JSON.stringify([result(0), result(3)]);
    const [file, failed] = JSON.parse(await sent(printed, `text([${run("cat a.txt")}, ${run("b")}])`, "exec"));
    expect(file.output).toBe(FAILURE);
    expectDigest(failed.output);
    for (const script of [
      'for (const cmd of ["ls", "cat a.txt"]) text((await tools.exec_command({cmd})).output)',
      'text((await tools.exec_command({cmd: "cat " + path})).output)',
      "text(await tools.mcp__files__read_file({path}))",
    ]) {
      expect(await sent(FAILURE, script, "exec")).toBe(FAILURE);
    }
  });

  test("a wait goes on with its script", async () => {
    const script = step("script", "Script running with cell ID 1", `text(${run("slow")})`, "exec");
    const [, rest] = await gateway.outputs([script, step("wait", JSON.stringify(result(3)), { cell_id: "1" }, "wait")]);
    expectDigest(JSON.parse(rest).output);
  });
});

test("a request that is not understood goes as it is", async () => {
  const whole = JSON.stringify(APIS.responses.body([step("broken")]));
  const bodies = ["", "null", "[1]", '{"input":"hi"}', '{"input":[null,3,{"type":7}]}', whole.slice(0, -1), "<a/>"];
  for (const body of bodies) expect(await gateway.send("v1/responses", body)).toBe(body);
  expect(await gateway.send("v1/embeddings", whole)).toBe(whole);
});

test("the built-in shell tools' results are digested, each by its own command and status", async () => {
  const exit = (exit_code) => ({ type: "exit", exit_code });
  const source = largeModule(9);
  const output = [
    { stdout: source, stderr: "", outcome: exit(0) },
    { stderr: `warning\n${FAILURE}`, stdout: FAILURE, outcome: exit(3) },
  ];
  const input = [
    { type: "shell_call", call_id: "a", action: { commands: ["cat price.ts", "./check"] } },
    { type: "local_shell_call", id: "lsh_1", call_id: "b", action: { type: "exec", command: ["./check", "b"] } },
    { type: "shell_call_output", call_id: "a", output },
    { type: "local_shell_call_output", id: "b", output: FAILURE },
  ];
  const [, , shell, local] = JSON.parse(await gateway.send("v1/responses", { input })).input;
  expect(shell.output[0]).toEqual(output[0]);
  for (const text of [shell.output[1].stdout, local.output]) expectDigest(text);
  expectDigest(shell.output[1].stderr, output[1].stderr);
  expect(decisions().slice(-3)).toMatchObject([
    { command: "./check", exitCode: 3 },
    { exitCode: 3 },
    { command: "./check b" },
  ]);
});
