// Keeps every test, also those that call the library in this process, away from the user's own state.
import { afterAll, setDefaultTimeout } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = mkdtempSync(join(tmpdir(), "tc-test-"));
process.env.TC_TEST_ROOT = root;
process.env.TC_HOME = join(root, "state");
setDefaultTimeout(60_000);
afterAll(() => rmSync(root, { recursive: true, force: true }));
