import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../../src/system/files.ts";
import { noisyProject } from "./noisy-project.ts";
import { FIXTURES, TC } from "./tc.ts";

/**
 * A project whose HOME is as version 0.1.0 left it after `tc init claude codex gemini opencode copilot cline cursor`
 * and `tc init openhands --skill`, with the program since upgraded.
 */
export function earlierSetUp(files = {}) {
  const box = noisyProject([], { files });
  const capture = readFileSync(join(FIXTURES, "set-up", "home-0.1.0.json"), "utf8");
  const texts = JSON.parse(capture.replaceAll("@TC@", TC).replaceAll("@HOME@", box.home));
  for (const [path, text] of Object.entries(texts)) box.write(join(box.home, path), text, { mode: 0o755 });
  // A receipt holds the hash of each text, which holds paths.
  for (const path of Object.keys(texts).filter((it) => it.includes("/receipts/"))) {
    const receipt = JSON.parse(texts[path]);
    for (const [file, record] of Object.entries(receipt.files)) record.after = hashOf(readFileSync(file, "utf8"));
    box.write(join(box.home, path), JSON.stringify(receipt));
  }
  return box;
}
