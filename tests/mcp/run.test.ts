import { expect, test } from "bun:test";
import { join } from "node:path";
import { sandbox } from "../support/tc.ts";
import { connect, idIn, isRunning, LOG, pidFrom, ROUTES, until } from "./support.ts";

const SCRIPTS = {
  "job.log": LOG,
  "fail.sh": "cat job.log; echo gave up >&2; exit 3",
  "wait.sh": "sleep 60 & echo $! > child.pid; echo started; wait",
};

function project(settings = "") {
  const box = sandbox(SCRIPTS);
  const allow = 'allow = ["sh fail.sh", "sh wait.sh", "echo", "printenv", "pwd", "cat", "no-such-program"]';
  const config = box.write(join(box.home, ".config/tc/config.toml"), `[mcp]\nrun = true\n${allow}\n${settings}`);
  return { ...box, config, child: () => pidFrom(join(box.cwd, "child.pid")) };
}

test("a failing run gives a digest of both streams and its exit code", async () => {
  await using mcp = await connect(project());
  const { text } = await mcp.call("run", { argv: ["sh", "fail.sh"] });
  expect(text).toContain("disk quota exceeded");
  expect(text).toEndWith("[exit code 3]\n");
  expect((await mcp.call("show", { id: idIn(text) })).text).toBe(`${LOG}gave up\n`);
  expect((await mcp.call("run", { argv: ["no-such-program"] })).text).toEndWith("[exit code 127]\n");
});

test("only allowed words run, with no shell, no input and no secrets, inside the roots", async () => {
  const box = project('env = ["COLOUR"]');
  await using mcp = await connect(box, { env: { API_TOKEN: "made-up-value", COLOUR: "green" } });
  const run = async (argv, cwd = undefined) => (await mcp.call("run", { argv, cwd })).text;
  for (const argv of [["sh"], ["sh", "-c", "pwd"], ["sh fail.sh"], ["./echo"], ["echoes"]]) {
    expect(await run(argv)).toContain("is not allowed");
  }
  expect(await run(["echo", "$HOME", "*", ";", "pwd"])).toBe("$HOME * ; pwd\n[exit code 0]\n");
  expect(await run(["cat"])).toBe("[exit code 0]\n");
  expect(await run(["printenv"])).toContain("COLOUR=green");
  expect(await run(["printenv"])).not.toContain("made-up-value");
  expect(await run(["pwd"], "..")).toContain("outside the allowed folders");
  expect(await run(["pwd"], "job.log")).toContain("not a folder");
  box.write(box.config, "");
  expect(await run(["pwd"])).toContain("turned running off");
});

test("a project cannot turn run on, even when trusted", async () => {
  const box = sandbox({ ".tc/config.toml": "budget = 900\n[mcp]\nrun = true\n" });
  box.tc(["trust"]);
  await using mcp = await connect(box);
  expect((await mcp.client.readResource({ uri: "tc://settings" })).contents[0].text).toContain('"budget":900');
  expect(await mcp.toolNames()).not.toContain("run");
});

test.concurrent("the time limit kills the process group, and what was printed arrives", async () => {
  const box = project("timeout_seconds = 1");
  await using mcp = await connect(box);
  const { text, isError } = await mcp.call("run", { argv: ["sh", "wait.sh"] });
  expect([isError, text]).toEqual([true, expect.stringMatching(/^started\n\[killed after 1 s/)]);
  expect(isRunning(await box.child())).toBe(false);
});

test.concurrent.each(ROUTES)(
  "over %s, revision %s, progress arrives and cancelling kills the group",
  async (via, revision) => {
    const box = project();
    await using mcp = await connect(box, { via, revision });
    const cancel = new AbortController();
    const onprogress = ({ message }) => cancel.abort(message);
    await mcp.call("run", { argv: ["sh", "wait.sh"] }, { onprogress, signal: cancel.signal }).catch(() => {});
    expect(cancel.signal.reason).toBe("running; 8 bytes of output");
    const pid = await box.child();
    await until(() => !isRunning(pid));
    expect((await mcp.call("run", { argv: ["echo", "next"] })).text).toStartWith("next\n");
  },
);

test.concurrent("a command ends with the server", async () => {
  const box = project();
  await using mcp = await connect(box);
  const call = mcp.call("run", { argv: ["sh", "wait.sh"] }).catch((error) => error);
  const pid = await box.child();
  process.kill(mcp.client.transport.pid, "SIGTERM");
  expect(await call).toBeInstanceOf(Error);
  await until(() => !isRunning(pid));
});
