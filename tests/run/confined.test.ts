import { expect, test } from "bun:test";
import { runConfined } from "../../src/system/confined.ts";
import { ends } from "../support/ends.ts";

const sh = (script, limits = {}) => runConfined(["sh", "-c", script], { timeoutMs: 4000, ...limits });

test("passes the input, the arguments as they are, both streams and the status", async () => {
  const argv = ["sh", "-c", 'cat; echo "$0" >&2; exit 3', "$(a) 'b'"];
  const run = await runConfined(argv, { timeoutMs: 4000, input: "in" });
  expect([run.exitCode, `${run.stdout}`, `${run.stderr}`, run.killed]).toEqual([3, "in", "$(a) 'b'\n", undefined]);
  expect(`${(await sh("echo a; echo b >&2; echo c", { mergeStderr: true })).stdout}`).toBe("a\nb\nc\n");
  expect(await sh("kill -TERM $$")).toMatchObject({ exitCode: 143, signal: "SIGTERM" });
});

test("a program may leave its input unread", async () => {
  expect((await sh("true", { input: "x".repeat(1 << 22) })).exitCode).toBe(0);
});

test("only harmless and named variables are passed on", async () => {
  Object.assign(process.env, { SAMPLE_TOKEN: "hidden", SAMPLE_REGION: "eu" });
  const { stdout } = await sh('echo "$SAMPLE_TOKEN,$SAMPLE_REGION"', { passEnv: ["SAMPLE_REGION"] });
  expect(`${stdout}`).toBe(",eu\n");
});

test("the time limit kills the whole group, and keeps what was printed", async () => {
  const run = await sh("sleep 60 & echo $!; wait", { timeoutMs: 300 });
  expect(run.killed).toBe("timeout");
  expect(await ends(run.stdout)).toBe(true);
});

test("what a program leaves in the background goes with it", async () => {
  const run = await sh("sleep 60 & echo $!");
  expect([run.exitCode, run.killed, await ends(run.stdout)]).toEqual([0, undefined, true]);
});

test("endless output and an abort both stop it", async () => {
  const run = await sh("yes", { maxOutputBytes: 1000 });
  expect([run.killed, run.stdout.length]).toEqual(["output", 1000]);
  expect((await sh("sleep 60", { signal: AbortSignal.timeout(20) })).killed).toBe("aborted");
});

test.if(process.platform === "linux")("memory is limited", async () => {
  const allocate = "dd if=/dev/zero of=/dev/null bs=64M count=1";
  expect([(await sh(allocate, { memoryMb: 32 })).exitCode, (await sh(allocate, { memoryMb: 128 })).exitCode]).toEqual([
    1, 0,
  ]);
});
