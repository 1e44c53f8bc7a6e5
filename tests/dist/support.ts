import { describe, expect } from "bun:test";
import { idIn } from "../support/tc.ts";

export const describeAll = describe.if(process.env.TC_TEST_ALL === "1");
export const SLOW_MS = 900_000;

export const ERROR = "error: the disk is full";
export const LOG = Array.from({ length: 3000 }, (_, at) => `${at === 1700 ? ERROR : `copied block ${at}`}\n`).join("");

/** The main job: `program` digests a log, and gives it back. */
export function expectToDigest(box, program) {
  const digest = box.exec([program, "pipe"], { input: LOG }).stdout;
  expect(digest).toContain(ERROR);
  expect(digest.length).toBeLessThan(LOG.length / 10);
  expect(box.exec([program, "show", idIn(digest), "--raw"]).stdout).toBe(LOG);
}

/** Like `box.exec`, but lets a server in this process answer meanwhile. */
export async function execAsync(box, argv, env = {}) {
  const child = Bun.spawn(argv, { cwd: box.cwd, env: { ...box.env, ...env }, stderr: "pipe" });
  const [stdout, stderr, status] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  return { stdout, stderr, status };
}

/** Returns the output of a command that must succeed. */
export function outputOf({ status, stdout, stderr }) {
  if (status !== 0) throw new Error(`Exit status ${status}\n${stdout}${stderr}`);
  return stdout;
}
