import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { digest } from "../../src/digest/index.ts";
import { CASES, caseNamed } from "../support/fixtures.ts";
import { range } from "../support/outputs.ts";
import { sandbox } from "../support/tc.ts";

const SHAPES = /^(?:match-list|path-list|long-listing|tree|blame|diffstat|commit-log|diff):/;
const lines = (texts) => `${texts.join("\n")}\n`;
const digestOf = (text, command, options = {}) => digest(Buffer.from(text), { command, ...options });
const bodyOf = (text, command, options) => digestOf(text, command, options).body ?? text;
const word = (index) =>
  [...index.toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join("");

/** Runs a script for real, and its output through the binary. */
function runner(box) {
  const env = {
    GIT_AUTHOR_NAME: "Ada",
    GIT_AUTHOR_EMAIL: "ada@example.com",
    GIT_COMMITTER_NAME: "Ada",
    GIT_COMMITTER_EMAIL: "ada@example.com",
  };
  const sh = (script) => box.exec(["sh", "-c", script], { env }).stdout;
  const run = (script, ...args) => {
    const raw = sh(script);
    return { raw, text: box.tc(["pipe", "--cmd", script, ...args], { input: raw }).stdout };
  };
  return { sh, run };
}

function expandMatches(body) {
  let [root, path] = ["", ""];
  return body
    .trimEnd()
    .split("\n")
    .flatMap((line) => {
      const legend = /^\[…\/ = (.*)\]$/.exec(line);
      if (legend) root = legend[1];
      const [, own, numbers, text] = /^(?:(\D.*?\.ts):)?([\d,]+):(.*)$/.exec(line) ?? [];
      if (!numbers) path = line;
      return numbers?.split(",").map((number) => `${(own ?? path).replace("…/", root)}:${number}:${text}`) ?? [];
    });
}

function expandPaths(body) {
  let root = "";
  return body
    .trimEnd()
    .split("\n")
    .flatMap((line) => {
      const legend = /^\[…\/ = (.*)\]$/.exec(line);
      if (legend) root = legend[1];
      const [folder, names = ""] = line.replace("…/", root).split(": ");
      return legend ? [] : names.split(" ").map((name) => folder + name);
    });
}

const roots = fc.constantFrom("src/", "./", "/home/dev/projects/shop/", "C:\\Users\\dev\\projects\\shop\\");
const paths = fc
  .tuple(fc.constantFrom("", "api/", "api/v1-2-beta/", "ui/"), fc.nat(40))
  .map(([folder, id]) => `${folder}${word(id)}.ts`);

describe("match lists", () => {
  test("every match can be read back from the digest, with its exact text", () => {
    const texts = fc.constantFrom("\treturn total;", "  const a = b.c:12:d;", "x-1-y", "throw new Error('failed');");
    const matches = fc.uniqueArray(fc.tuple(paths, fc.nat(900), texts), {
      minLength: 40,
      maxLength: 150,
      selector: String,
    });
    const holds = fc.property(roots, matches, (root, found) => {
      const rows = found.sort().map(([path, number, text]) => `${root}${path}:${number}:${text}`);
      expect(expandMatches(bodyOf(lines(rows), "rg -n x")).sort()).toEqual(rows.sort());
    });
    fc.assert(holds, { seed: 3, numRuns: 40 });
  });

  test("context keeps its numbers, and a file is named once", () => {
    const source = lines(range(200).map((index) => (index % 10 ? `  step(${index});` : `  needle(${index});`)));
    const { raw, text } = runner(sandbox({ "src/deep/folder/my-2-file.js": source })).run("grep -rn -C2 needle src");
    const rows = raw.split("\n").filter((row) => row !== "--");
    expect(text).toBe(`src/deep/folder/my-2-file.js\n${rows.map((row) => row.slice(29)).join("\n")}`);
  });

  test("a minified line is clipped around the pattern", () => {
    const line = `${"var a=1;".repeat(900)}function findMe(x){return x}${"b(2);".repeat(900)}`;
    const body = bodyOf(lines(["a.js:1:findMe()", "b.js:2:findMe()", `c.min.js:1:${line}`]), "grep -rn -i 'findMe' .");
    expect(body).toContain("function findMe(x){return x}");
    expect(body.length).toBeLessThan(700);
  });

  const many = (folder, files) =>
    range(files * 30).map(
      (index) => `${folder}/${word(Math.floor(index / 30))}.js:${index}:  use(${word(index)}, value);`,
    );
  const large = lines([...many("test", 60), "test/zz.js:7:  use(retryLimit);", ...many("lib", 4)]);

  test("past the ceiling, project code comes first and every file is named", () => {
    const { body, tokensAfter } = digestOf(large, "grep -rn use .");
    expect(tokensAfter).toBeLessThan(7500);
    for (const row of many("lib", 4)) expect(body).toContain(row.slice(row.indexOf(":") + 1));
    for (const index of range(60)) expect(body).toMatch(new RegExp(`[/ ]${word(index)}\\.js`));
  });

  test("a query picks what is spelled out, and a guessed one only adds", () => {
    const query = "where is retryLimit used";
    expect(bodyOf(large, "grep -rn use .", { query })).toContain("use(retryLimit);");
    const guessed = bodyOf(large, "grep -rn use .", { query: "bcd", queryIsGuess: true });
    for (const row of bodyOf(large, "grep -rn use .").split("\n")) if (/^\d/.test(row)) expect(guessed).toContain(row);
  });

  test("a host's limit is met with the files still named", () => {
    const body = bodyOf(large, "grep -rn use .", { maxChars: 10_000 });
    expect(body.length).toBeLessThan(10_000);
    expect(body).toMatch(/[/ ]zz\.js/);
  });

  test("thousands of equal matches still show their text", () => {
    expect(bodyOf(lines(range(9000).map((index) => `${index + 1}:retry()`)), "grep -n retry a.js")).toMatch(
      /^1,2,3,.*:retry\(\)$/m,
    );
  });

  test("a sampled output gives no counts", () => {
    const body = bodyOf(large.repeat(50), "grep -rn use .", { budget: 300 });
    expect(body).toContain("matches");
    expect(body).not.toMatch(/\d matches|\.js \(\d/);
  });
});

describe("path lists", () => {
  test("every path can be read back from the digest", () => {
    const holds = fc.property(roots, fc.uniqueArray(paths, { minLength: 60, maxLength: 120 }), (root, found) => {
      const rows = found.map((path) => root + path);
      expect(expandPaths(bodyOf(lines(rows), "find . -type f")).sort()).toEqual(rows.sort());
    });
    fc.assert(holds, { seed: 3, numRuns: 40 });
  });

  test("past the ceiling, the counts add up", () => {
    const rows = range(9000).map((index) => `pkg/${word(index % 30)}/${word(index)}.go`);
    const body = bodyOf(lines(rows), "find pkg").trimEnd().split("\n");
    const hidden = body.reduce((sum, line) => sum + Number(/^\[[\d-]+: (\d+) paths?/.exec(line)?.[1] ?? 0), 0);
    expect(hidden).toBeGreaterThan(0);
    expect(expandPaths(lines(body.filter((line) => line[0] !== "["))).length + hidden).toBe(9000);
  });

  test("ls -l keeps each name with its size, and the order that was asked for", () => {
    const files = Object.fromEntries(range(30).map((index) => [`file ${word(index)}.txt`, "x".repeat(index + 1)]));
    const { text } = runner(sandbox(files)).run("ls -lS");
    const entries = [...text.matchAll(/^(\d+) .*?(file \w+\.txt)$/gm)].map(([, size, name]) => [name, Number(size)]);
    expect(entries).toEqual(
      Object.entries(files)
        .map(([name, content]) => [name, content.length])
        .reverse(),
    );
  });

  test("a tree keeps its nesting", () => {
    const { bytes, command } = caseNamed("tree-project");
    expect(bodyOf(bytes.toString(), command)).toContain(
      "\n  src:\n    account: create.ts export.ts list.ts remove.ts update.ts\n",
    );
  });

  test("a query that names a package gets the paths to it", () => {
    const branch = (index) => [
      `├─┬ ${word(index)}-top@1.0.0`,
      `│ └─┬ ${word(index)}-mid@2.0.0`,
      `│   └── ${index === 99 ? "leftpad" : word(index)}@3.0.0`,
    ];
    const text = lines(["shop@1.0.0", ...range(150).flatMap(branch)]);
    const body = bodyOf(text, "npm ls --all", { query: "who pulls in leftpad?" });
    expect(body).toContain("  dv-top@1.0.0:\n    dv-mid@2.0.0: leftpad@3.0.0\n");
    expect(body).not.toContain("du-mid");
    expect(bodyOf(text, "npm ls --all")).toContain("du-mid");
  });
});

describe("git", () => {
  const box = sandbox();
  const { sh, run } = runner(box);
  const lock = (version) => lines(range(200).map((index) => `"${word(index)}": "${version}.${index}",`));
  sh("git init -q -b main");
  for (const step of range(6)) {
    box.write("src/app.js", lines(range(step * 8 + 8).map((index) => `run(${index}); // error: failed`)));
    box.write("package-lock.json", lock(step));
    sh(`git add -A && git commit -qm 'Fix error ${step}' -m 'Because of ${word(step)}.'`);
  }

  test("a log keeps whole hashes, subjects and bodies", () => {
    const { text } = run("git log --stat");
    for (const commit of sh("git log --format='%H|%s|%b'").trim().split("\n\n")) {
      const [hash, subject, body] = commit.split("|");
      expect(text).toMatch(new RegExp(`^${hash} Ada.*: ${subject}\n    ${body}\n`, "m"));
    }
    expect(text.match(/ada@example/g)).toHaveLength(1);
  });

  test("in a chain, hunks stay intact and a lock file folds unless it is asked for", () => {
    const { text } = run("git log --oneline && git diff HEAD~2");
    expect(text).toStartWith(sh("git log --oneline"));
    expect(text).toContain(`diff src/app.js\n${sh("git diff HEAD~2 src | tail -n +5")}`);
    expect(text).toMatch(/diff package-lock.json\n\[[\d-]+: lock file, \+200 -200 lines\]/);
    expect(run("git diff HEAD~2 -- package-lock.json").text).toContain('+"b": "5.1",');
  });

  test("lossless only factors", () => {
    const { raw, text } = run("git log -p -n 2", "--lossless");
    for (const row of raw.split("\n")) if (/^(?:[-+][^-+]|index |@@)/.test(row)) expect(text).toContain(row);
  });

  test("blame names a commit's author once and keeps each line", () => {
    const { text } = run("git blame src/app.js");
    expect(text.match(/\(Ada /g)).toHaveLength(6);
    for (const index of range(48)) expect(text).toContain(`\n${index + 1}) run(${index}); // error: failed\n`);
  });

  test("one edit in many files is shown twice, and a file that differs in full", () => {
    const { bytes, command } = caseNamed("git-show-mechanical");
    const body = bodyOf(bytes.toString(), command);
    expect(body).toContain('only the edit "post" → "send" in src/address/: create.ts, update.ts;');
    expect(body).toContain("+  if (reply.status >= 500) throw");
  });
});

test("diagnostics, traces and tests' own diffs are never claimed, even beside a search", () => {
  // Beside `git diff`, nothing tells an unknown runner's diff from git's.
  const runs = CASES.filter(({ family, hasNoFormat }) => /test|lint|build|trace/.test(family) && !hasNoFormat);
  expect(runs.length).toBeGreaterThan(50);
  const claimed = runs.flatMap(({ id, bytes, command, exit }) =>
    [command, undefined, `git diff; rg -n todo; ${command}`].flatMap((line) => {
      const { explanation = [] } = digest(bytes, { command: line, exitCode: line ? exit : undefined, explain: true });
      return explanation
        .filter(({ why }) => SHAPES.test(why))
        .slice(0, 1)
        .map(({ text }) => `${id} (${line}): ${text}`);
    }),
  );
  expect(claimed).toEqual([]);
});

test("a file whose name ends in a colon is no folder's title", () => {
  const entries = (name) => range(30).map((n) => `-rw-r--r-- 1 dev dev ${n} Jan  2 10:27 ${name}${word(n)}:`);
  const body = bodyOf(lines([...entries("bay"), "total 8", ...entries("gate")]), "ls -l a; ls -l b");
  expect(body.match(/\bbaybd:/g)).toHaveLength(1);
});
