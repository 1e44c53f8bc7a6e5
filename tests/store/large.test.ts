// Past its first megabytes, an output is masked on a second thread.
import { expect, test } from "bun:test";
import { Spool } from "../../src/store/spool.ts";
import { chunked, log } from "../support/outputs.ts";
import { idIn, sandbox } from "../support/tc.ts";

const block = log(5000);
const withSecret = (secret) => `${block}DB_PASSWORD=${secret}\n`.repeat(Math.ceil(30e6 / block.length));
const input = Buffer.from(withSecret("hunter2-Qx81"));

test("every secret of a 30 MB output is masked in its stored copy, and nothing else changes", () => {
  const box = sandbox();
  const id = idIn(box.tc(["pipe"], { input }).stdout);
  expect(box.tc(["show", id, "--raw"]).stdout === withSecret("[masked]")).toBe(true);
});

test("its very bytes can be given back at any point, and its id does not depend on its chunks", async () => {
  const ids = [];
  for (const sizes of [[70_001], [1 << 20], [5_000_003]]) {
    const spool = new Spool({ dryRun: true });
    for (const chunk of chunked(input, sizes)) await spool.write(chunk);
    expect(Buffer.concat([...spool.replay()]).equals(input)).toBe(true);
    ids.push(await spool.commit());
    spool.close();
  }
  expect(new Set(ids).size).toBe(1);
});
