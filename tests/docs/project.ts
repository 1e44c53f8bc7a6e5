// The scratch project in which a page's examples run.
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { FIXTURES, idIn, ROOT, sandbox, TC } from "../support/tc.ts";

/** How the manual writes the id of a stored output. */
const SAMPLE_ID = "7f3a91c2";

/** The reader's own tools, each replaced by a script that prints a fixture. */
export const STAND_INS = {
  npm: "tools/jest-npm-test.txt",
  pytest: "tools/pytest-failures.txt",
  cargo: "tools/cargo-test-distinct.txt",
  make: "tools/make-gcc-errors.txt",
  git: "tools/git-log-bodies.txt",
  gh: "ci/gh-run-view.txt",
};

const fixture = (path) => readFileSync(join(FIXTURES, path));

/** The reader's own files. The first pattern that fits a word of a block gives that file's content. */
const SAMPLES = [
  [/^green[\w-]*\.log$/, () => fixture("ci/github-green.txt")],
  [/^[\w-]+\.log$/, () => fixture("ci/github.txt")],
  [/^[\w-]+\.zip$/, () => zipSync({ "0_test.txt": fixture("ci/github.txt") })],
  [/^shop\.(?:py|go|ts|js|rs)$/, (name) => fixture(`code/${name}`)],
  [/^src\/\w+\.ts$/, () => fixture("code/shop.ts")],
];

/** A project with this repository's sources, the files that the blocks name, a scratch HOME and one stored output. */
export function newProject(blocks) {
  const box = sandbox();
  const words = new Set(blocks.flatMap(({ code }) => code.match(/[\w./-]*\w/g) ?? []));
  for (const path of ["src", ...words.values().filter((word) => word.startsWith("tests/fixtures"))])
    if (existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(box.cwd, path), { recursive: true });
  for (const word of words) {
    const [, content] = SAMPLES.find(([pattern]) => pattern.test(word)) ?? [];
    if (content && !existsSync(join(box.cwd, word))) box.write(word, content(word));
  }
  const bin = join(box.root, "bin");
  for (const [name, path] of Object.entries(STAND_INS))
    box.write(join(bin, name), `#!/bin/sh\ncat "${join(FIXTURES, path)}"\n`, { mode: 0o755 });
  for (const name of ["tc", "tokcut"]) symlinkSync(TC, join(bin, name));
  // Without the user's own PATH, no real agent or tool is in reach.
  box.env.PATH = `${bin}:/usr/bin:/bin`;

  const items = Array.from({ length: 200 }, (_, id) => ({ id, status: id ? "ok" : "connection refused" }));
  const id = idIn(box.tc(["pipe"], { input: JSON.stringify({ items }, undefined, 2) }).stdout);
  return {
    write: box.write,
    has: (program) => Bun.which(program, { PATH: box.env.PATH }) !== null,
    run: (script) => box.exec(["bash", "-e", "-o", "pipefail", "-c", script.replaceAll(SAMPLE_ID, id)]),
  };
}
