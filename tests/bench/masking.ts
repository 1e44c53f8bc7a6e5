// Prints every line that would be masked in the source of libraries, less their tests, so that each can be inspected.
// Run with `bun tests/bench/masking.ts FOLDER...`, for example on Python's, Go's and node_modules.
import { readFileSync } from "node:fs";
import { maskSecrets } from "../../src/store/secrets.ts";

const SOURCE = new Bun.Glob("**/*.{py,pyi,go,js,mjs,cjs,ts,mts,cts}");
const TEST = /(?:^|\/)(?:tests?|testdata|__tests__|idle_test)\/|_test\.go$|\.(?:test|spec)\.\w+$|(?:^|\/)test_/;

const counts = { files: 0, lines: 0, masked: 0 };
for (const folder of process.argv.slice(2)) {
  for (const path of SOURCE.scanSync(folder).filter((name) => !TEST.test(name))) {
    const text = readFileSync(`${folder}/${path}`, "utf8");
    const [lines, maskedLines] = [text, maskSecrets(text)].map((version) => version.split("\n"));
    counts.files++;
    counts.lines += lines.length;
    for (const [index, line] of lines.entries()) {
      if (line === maskedLines[index]) continue;
      counts.masked++;
      const at = maskedLines[index].indexOf("[masked]");
      console.log(`${path}:${index + 1}: ${line.slice(Math.max(0, at - 50), at + 60).trim()}`);
    }
  }
}
console.log(counts);
