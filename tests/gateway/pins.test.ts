// A result stays as it was first sent.
import { expect, test } from "bun:test";
import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkOutput, DAY_MS, recordsIn } from "../support/ledger.ts";
import { dataOf, fileOf, filesUnder } from "../support/outputs.ts";
import { idIn, sandbox } from "../support/tc.ts";
import { FAILURE, fakeUpstream, startGateway, step } from "./support.ts";

const SECRET = `ghp_${"aB3dE6gH9".repeat(4)}`;
const pinsOf = (box) => filesUnder(join(dataOf(box), "pins"));

function age(path, days) {
  const time = new Date(Date.now() - days * DAY_MS);
  utimesSync(path, time, time);
}

/** One request to a gateway that is started for it. */
async function once(box, steps, env) {
  using upstream = fakeUpstream();
  await using gateway = await startGateway(box, upstream, { env });
  return await gateway.outputs(steps);
}

test("digests and raw results hold across restarts and changed settings", async () => {
  const box = sandbox();
  const [digest] = await once(box, [step("a")]);
  expect(digest).toContain("lines in full");
  expect(await once(box, [step("a"), step("b")], { TC_RAW: "1" })).toEqual([digest, FAILURE]);
  expect(await once(box, [step("a"), step("b")])).toEqual([digest, FAILURE]);
  expect(await once(box, [step("a"), step("c")], { TC_STORE: "0" })).toEqual([digest, FAILURE]);
  expect(pinsOf(box)).toHaveLength(2);
  expect(recordsIn(box).map(({ reason }) => reason)).toEqual(["digested", "raw"]);
});

test("a result first seen in the history stays raw when the conversation is rewound to it", async () => {
  const box = sandbox();
  await once(box, [step("a"), step("b")]);
  expect(await once(box, [step("a")])).toEqual([FAILURE]);
});

test("a call id that is used again for another output gets that output's digest", async () => {
  const box = sandbox();
  await once(box, [step("call_0")]);
  expect((await once(box, [step("call_0", checkOutput(400, "error: disk full"))]))[0]).toContain("disk full");
});

test("use renews a pin, and brings back its pruned original under the same id", async () => {
  const box = sandbox();
  const output = checkOutput(400, `error: ${SECRET} was refused`);
  const [digest] = await once(box, [step("a", output)], { TC_KEEP_SECRETS: "1" });
  const [pin] = pinsOf(box);
  for (const path of [pin, fileOf(box, idIn(digest))]) age(path, 29);
  box.tc(["gc"]);
  expect(box.tc(["show", idIn(digest)]).stderr).toContain("expired");

  expect((await once(box, [step("a", output), step("b", "ok")]))[0]).toBe(digest);
  const { stdout } = box.tc(["show", idIn(digest)]);
  expect(stdout).toContain("checked item 200 of");
  expect(stdout).not.toContain(SECRET);
  expect(Date.now() - statSync(pin).mtimeMs).toBeLessThan(DAY_MS);
  age(pin, 31);
  box.tc(["gc"]);
  expect(pinsOf(box)).toEqual([]);
});

test("a pin is private, shows no secret, and goes with gc --all", async () => {
  const box = sandbox();
  expect((await once(box, [step("a", checkOutput(400, `error: ${SECRET} was refused`))]))[0]).toContain(SECRET);
  const [pin] = pinsOf(box);
  expect(statSync(pin).mode & 0o077).toBe(0);
  expect(readFileSync(pin, "latin1")).not.toMatch(/ghp_|refused/);
  box.tc(["gc", "--all"]);
  expect(filesUnder(dataOf(box))).not.toContain(pin);
});

test("where no pin can be written or read, the result is raw and stays so", async () => {
  const box = sandbox();
  const blocker = box.write(join(dataOf(box), "pins"), "");
  using upstream = fakeUpstream();
  await using gateway = await startGateway(box, upstream);
  expect(await gateway.outputs([step("a")])).toEqual([FAILURE]);
  rmSync(blocker);
  expect(await gateway.outputs([step("a")])).toEqual([FAILURE]);
  const [old, digest] = await once(box, [step("a"), step("b")]);
  expect(old).toBe(FAILURE);
  expect(recordsIn(box)).toMatchObject([{ id: idIn(digest) }]);

  for (const pin of pinsOf(box)) writeFileSync(pin, "damaged");
  expect(await once(box, [step("a"), step("b")])).toEqual([FAILURE, FAILURE]);
});

test("parallel requests to two gateways with different settings agree, and are recorded once", async () => {
  const box = sandbox();
  using upstream = fakeUpstream();
  await using one = await startGateway(box, upstream);
  await using other = await startGateway(box, upstream, { env: { TC_RAW: "1" } });
  for (let turn = 0; turn < 10; turn++) {
    const order = turn % 2 ? [one, other, one, other] : [other, one, other, one];
    const outputs = await Promise.all(order.map((gateway) => gateway.outputs([step(`call_${turn}`)])));
    expect(new Set(outputs.flat()).size).toBe(1);
  }
  expect(recordsIn(box)).toHaveLength(10);
});
