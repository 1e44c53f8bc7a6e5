import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runCommand } from "../../src/commands/run/index.ts";
import { compress } from "../../src/compress/index.ts";
import { ends } from "../support/ends.ts";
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

test("it returns while a grandchild holds the pipe, whose late lines follow the digest", async () => {
  const box = sandbox({ "out.log": log(3000) });
  const script = "(until [ -e go ]; do sleep 0.02; done; echo late; echo later) & cat out.log";
  const run = Bun.spawn([TC, "run", "-c", script], { cwd: box.cwd, env: box.env });
  expect(await run.exited).toBe(0);
  box.write("go", "");
  expect(await run.stdout.text()).toMatch(/ show [0-9a-f]+.*\nlate\nlater\n$/);
});

test("output through a slow process substitution arrives", () => {
  const run = sandbox().tc(["run", "bash", "-c", "exec > >(sleep 0.4; tee copy) 2>&1; echo 'link failed'; exit 2"]);
  expect(run).toMatchObject({ status: 2, stdout: "link failed\n" });
});

test("a flood from the background loses no line where tc leaves off", () => {
  const box = sandbox();
  const run = box.tc(["run", "--raw", "-c", "seq 3000000 &"]);
  expect(Bun.hash(run.bytes)).toBe(Bun.hash(box.exec(["seq", "3000000"]).bytes));
});

test("it returns while a grandchild floods the pipe for ever, which ends when the reader leaves", async () => {
  const box = sandbox();
  const run = box.exec([
    "sh",
    "-c",
    `"$0" run -c 'echo started; yes & echo $! > pid' | head -c 20000000 | head -1`,
    TC,
  ]);
  expect(run.stdout).toBe("started\n");
  expect(await ends(readFileSync(join(box.cwd, "pid"), "utf8"))).toBe(true);
});

test("late output stays out of the JSON", () => {
  const run = sandbox().tc(["run", "--json", "-c", "(sleep 1; echo late) & echo started"]);
  expect([JSON.parse(run.stdout).content, run.stderr]).toEqual(["started\n", "late\n"]);
});

const COUNTS_SIGNALS = `let count = 0;
  process.on(process.argv[1], () => count++);
  process.stdin.on("end", () => console.log(count)).resume();
  require("fs").writeFileSync("up", "");`;

/** How often a signal reaches the command, when each of `targets` is sent it in turn. */
async function timesReceived(signal, targets, { verb = "run", launcher = [] } = {}) {
  const box = sandbox();
  const argv = [TC, verb, "--", ...launcher, process.execPath, "-e", COUNTS_SIGNALS, signal];
  const run = Bun.spawn(argv, { cwd: box.cwd, env: box.env, stdin: "pipe", detached: true });
  await appears(join(box.cwd, "up"));
  for (const target of targets) {
    process.kill(target === "group" ? -run.pid : run.pid, signal);
    await Bun.sleep(400);
  }
  run.stdin.end();
  return Number.parseInt(await run.stdout.text(), 10);
}

test.each(["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR2"])("%s to the group arrives once", async (signal) => {
  expect(await timesReceived(signal, ["group"])).toBe(1);
});

test("signals to the group and to tc alone each arrive once, in any order, also under tc ci", async () => {
  expect(await timesReceived("SIGTERM", ["group", "tc", "group", "tc"])).toBe(4);
  expect(await timesReceived("SIGINT", ["tc", "group"], { verb: "ci" })).toBe(2);
});

test.if(Bun.which("setsid") !== null)("a command that has left the group still gets the group's signal", async () => {
  expect(await timesReceived("SIGTERM", ["group"], { launcher: ["setsid"] })).toBe(1);
});

test.each(["run -- printf %s,", "printf %s,", "ci -- printf %s,"])(
  "bytes that are not UTF-8 reach the command: %s",
  (call) => {
    const box = sandbox();
    // Two names that decode alike, a real U+FFFD, GBK with a backslash as its second byte, and what a shell would change.
    const words = String.raw`$'caf\xe9' $'caf\xe8' $'caf\xef\xbf\xbd' $'\x95\\n%s\n' '' '$HOME *' $'\xff7'`;
    const direct = box.exec(["bash", "-c", `printf %s, ${words}`]).bytes;
    expect(box.exec(["bash", "-c", `"$0" ${call} ${words}`, TC]).bytes).toEqual(direct);
  },
);

test("such bytes also survive in a script, and where they cannot be read, nothing runs", () => {
  const box = sandbox();
  const inScript = box.exec(["bash", "-c", String.raw`"$0" run -c $'printf \xe9; exit 4'`, TC]);
  expect([inScript.status, ...inScript.bytes]).toEqual([4, 0xe9]);
  const refused = box.exec(["bash", "-c", String.raw`"$0" run -c$'touch ran \xe9'`, TC]);
  expect([refused.status, existsSync(join(box.cwd, "ran"))]).toEqual([2, false]);
  expect(refused.stderr).toContain("UTF-8");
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

test("a slow run ends with a digest of the whole output", async () => {
  const pieces = await partialOutputsOf("cat first; sleep 0.7; cat second", { silenceMs: 250 });
  expect(idIn(pieces[0])).toBe(idIn(await digestOf(log(3000))));
  expect(idIn(pieces.at(-1))).toBe(idIn(await digestOf(log(3000) + log(3000, "web"))));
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
