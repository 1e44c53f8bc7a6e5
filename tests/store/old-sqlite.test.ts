// On macOS, Bun uses the system's SQLite. macOS 13 has 3.39, which .ci/install-store.sh installs.
import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { checkOutput, pipeThrough } from "../support/ledger.ts";
import { dataOf, fileOf } from "../support/outputs.ts";
import { sandbox } from "../support/tc.ts";

const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const LIBRARY = join(process.env.TC_TEST_SQLITE ?? join(cache, "tokcut-test/sqlite"), "lib/libsqlite3.so");

test.if(existsSync(LIBRARY))("SQLite 3.39 finds what the newest does, also as outputs expire", () => {
  const box = sandbox();
  const ids = [1, 2, 3, 4, 5].map((at) => pipeThrough(box, checkOutput(300 + at)).id);
  box.tc(["show", ids[0], "1-9"]);
  const read = (...args) =>
    JSON.parse(box.exec([process.execPath, join(import.meta.dir, "read-index.ts"), ...args]).stdout);
  const newest = read();
  rmSync(join(dataOf(box), "index"), { recursive: true });
  expect(read(LIBRARY)).toEqual({ version: expect.stringMatching(/^3\.39\./), found: newest.found });
  // The first is only unlinked from its words, and the second empties the table.
  for (const left of [4, 3]) {
    rmSync(fileOf(box, ids[left]));
    const { recalled, indexed } = read(LIBRARY).found;
    expect([recalled.outputs.map(({ id }) => id), indexed]).toEqual([ids.slice(0, left).reverse(), left]);
  }
});
