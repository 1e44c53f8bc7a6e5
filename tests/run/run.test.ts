import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { runCommand } from "../../src/commands/run/index.ts";
import { compress } from "../../src/compress/index.ts";
import { log } from "../support/outputs.ts";
import { idIn, sandbox, TC } from "../support/tc.ts";

async function appears(path) {
  while (!existsSync(path)) await Bun.sleep(10);
}

test("both streams keep their order, also when opened by name", () => {
  const script = "for i in 1 2 3; do echo out$i; echo err$i >&2; echo dev$i > /dev/stderr; done";
  const expected = [1, 2, 3].map((i) => `out${i}\nerr${i}\ndev${i}\n`).join("");
  expect(sandbox().tc(["run", "-c", script])).toMatchObject({ stdout: expected, stderr: "" });
});

test.each([
  [["sh", "-c", "exit 7"], 7, ""],
  [["sh", "-c", "kill -TERM $$"], 143, ""],
  [["sh", "-c", "kill -KILL $$"], 137, ""],
  [["./no-shebang"], 5, ""],
  [["no-such-program"], 127, "tc: no-such-program: command not found\n"],
  [["./not-executable"], 126, "tc: ./not-executable: permission denied\n"],
])("%j exits with %d", (argv, status, stderr) => {
  const box = sandbox({ "not-executable": "#!/bin/sh\n" });
  box.write("no-shebang", "exit 5\n", { mode: 0o755 });
  expect(box.tc(["run", "--", ...argv])).toMatchObject({ status, stderr });
});

test("the command gets the caller's arguments, environment, input and descriptors", () => {
  const box = sandbox();
  const env = { "odd name": "a\nb", 7: "", NODE_ENV: "x" };
  expect(box.tc(["run", "--raw", "env"], { env }).stdout).toBe(box.exec(["env"], { env }).stdout);
  expect(box.tc(["printf", "[%s]", "", "a b", "$HOME", "--"]).stdout).toBe("[][a b][$HOME][--]");
  expect(box.tc(["run", "-c", "read answer; echo got $answer"], { input: "y\n" }).stdout).toBe("got y\n");
  expect(box.exec(["bash", "-c", '"$0" cat <(echo a) /dev/fd/3 3< <(echo b)', TC]).stdout).toBe("a\nb\n");
});

test("a command under nohup still ignores hangups", () => {
  const run = sandbox().exec(["nohup", TC, "run", "-c", "kill -HUP $$ $PPID; echo alive"]);
  expect(run).toMatchObject({ status: 0, stdout: "alive\n" });
});

test("a large output is digested and stored, and --json adds the status", () => {
  const box = sandbox({ "out.log": log(60_000) });
  const run = box.tc(["run", "--json", "-c", "cat out.log; exit 4"]);
  const report = JSON.parse(run.stdout);
  expect([run.status, report.exitCode, report.compressed]).toEqual([4, 4, true]);
  expect(box.tc(["show", report.id, "--raw"]).stdout).toBe(log(60_000));
});

test.each(["SIGTERM", "SIGINT", "SIGHUP"])(
  "%s reaches the command, whose last words and status arrive",
  async (signal) => {
    const box = sandbox();
    const script = `trap 'echo stopping; exit 9' ${signal.slice(3)}; echo started; touch up; while :; do sleep 0.02; done`;
    const run = Bun.spawn([TC, "run", "-c", script], { cwd: box.cwd, env: box.env, detached: true });
    await appears(join(box.cwd, "up"));
    run.kill(signal);
    expect([await run.stdout.text(), await run.exited]).toEqual(["started\nstopping\n", 9]);
  },
);

test("output is handed over after a signal that the command ignores", async () => {
  const box = sandbox();
  const script = "trap '' TERM; echo started; kill $PPID; read line";
  const run = Bun.spawn([TC, "run", "-c", script], { env: box.env, stdin: "pipe" });
  expect(Buffer.from((await run.stdout.getReader().read()).value).toString()).toBe("started\n");
  run.stdin.end();
  await run.exited;
});

test("it returns while a grandchild holds the pipe, and the grandchild can go on writing", async () => {
  const box = sandbox();
  const script = "(until [ -e go ]; do sleep 0.02; done; echo late; echo later; touch survived) & echo started";
  expect(box.tc(["run", "-c", script]).stdout).toBe("started\n");
  box.write("go", "");
  await appears(join(box.cwd, "survived"));
});

test("it returns while a grandchild floods the pipe", () => {
  const box = sandbox();
  const run = box.tc(["run", "-c", "echo started; yes & echo $! > pid"]);
  box.exec(["sh", "-c", "kill $(cat pid)"]);
  expect([run.status, run.stdout.slice(0, 8)]).toEqual([0, "started\n"]);
});

test("the status is the command's own when the reader leaves or the disk is full", () => {
  const box = sandbox();
  const closed = box.exec(["bash", "-c", 'set -o pipefail; "$0" run --raw yes | head -1; echo $?', TC]);
  expect([closed.stdout, closed.stderr]).toEqual(["y\n141\n", ""]);
  if (existsSync("/dev/full"))
    expect(box.exec(["sh", "-c", '"$0" run -c "echo a; exit 3" > /dev/full', TC]).status).toBe(3);
});

test("a prompt appears after a silence, and nothing is printed twice", async () => {
  const run = Bun.spawn([TC, "run", "-c", "printf 'Continue? '; read answer; echo $answer"], {
    env: sandbox().env,
    stdin: "pipe",
  });
  const seen = [];
  for await (const chunk of run.stdout) {
    if (seen.push(Buffer.from(chunk).toString()) === 1) await Promise.all([run.stdin.write("y\n"), run.stdin.end()]);
  }
  expect(seen).toEqual(["Continue? ", "y\n"]);
});

async function partialOutputsOf(script, pace) {
  const box = sandbox({ first: log(3000), second: log(3000, "web") });
  const pieces = [];
  const options = { cwd: box.cwd, command: "deploy", partials: { silenceMs: 60_000, intervalMs: 60_000, ...pace } };
  await runCommand(["sh", "-c", script], (bytes) => pieces.push(Buffer.from(bytes).toString()), options);
  return pieces;
}

const digestOf = async (text) => (await compress(text, { command: "deploy", exitCode: 0 })).content;

test("a slow run ends with the digest of a fast one", async () => {
  const pieces = await partialOutputsOf("cat first; sleep 0.7; cat second", { silenceMs: 250 });
  expect(idIn(pieces[0])).toBe(idIn(await digestOf(log(3000))));
  expect(pieces.at(-1)).toBe(await digestOf(log(3000) + log(3000, "web")));
});

test("a digest that was handed over is not repeated", async () => {
  expect(await partialOutputsOf("cat first; sleep 0.7", { silenceMs: 250 })).toEqual([await digestOf(log(3000))]);
});

test("a command that is never silent is handed over at intervals, in whole lines", async () => {
  const pieces = await partialOutputsOf("for i in 1 2 3 4 5 6; do printf 'tick\\nand '; sleep 0.1; done", {
    intervalMs: 250,
  });
  expect(pieces).toContain("tick\n");
  expect(pieces.join("")).toBe("tick\nand ".repeat(6));
});

test("a person at a terminal sees progress, and Ctrl-C reaches the command once", async () => {
  let screen = "";
  const script = "trap 'echo interrupted' INT; echo working; sleep 20; sleep 0.1; echo done";
  const data = (terminal, bytes) => {
    if (!screen.includes("s] working") && `${screen}${Buffer.from(bytes)}`.includes("s] working"))
      terminal.write("\x03");
    screen += Buffer.from(bytes);
  };
  const closed = Promise.withResolvers();
  const run = Bun.spawn([TC, "run", "-c", script], { env: sandbox().env, terminal: { data, exit: closed.resolve } });
  await Promise.all([run.exited, closed.promise]);
  const withoutProgress = screen.replace(/\x1b\[\?7l.*?\x1b\[\?7h|\r\x1b\[K|\^C/g, "");
  expect(withoutProgress).toBe("working\r\ninterrupted\r\ndone\r\n");
});
