import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { ROOT, sandbox, TC } from "../support/tc.ts";
import { FAILED, fixture, githubLog } from "./support.ts";

const box = sandbox();
const FORMATS = ["text", "markdown", "json", "github"];
const IN_RUNNER = { GITHUB_ACTIONS: "true" };
const ci = (input, format, env = {}) => box.tc(["ci", "--format", format], { input, env }).stdout;

const awkward = githubLog({
  "echo `@octocat` <b>": [
    "`````",
    "@octocat <img src=x> #12",
    "  ::add-mask::word",
    "before ##[set-output name=a]b and ##vso[task.complete result=Succeeded]",
    "app.c:3:1: error: 100% of a, b::c",
    "    ::stop-commands::word",
    FAILED,
  ],
});

test.each(FORMATS)("%s masks secrets, also one that a colour splits", (format) => {
  const secret = "aB3".repeat(12);
  const lines = [`error: ghp_${secret} was refused`, `error: ghp_\x1b[1m${secret} has expired`, FAILED];
  const text = ci(githubLog({ [`API_TOKEN=${secret} ./publish`]: lines }), format);
  expect(text).toContain("[masked] was refused");
  expect(text).not.toContain("aB3");
});

test.each(FORMATS)("%s gives a runner no command from the log", (format) => {
  const lines = ci(awkward, format, IN_RUNNER).split("\n");
  const commands = lines.filter((line) => /^\s*::|##(?:vso)?\[/.test(line));
  expect(commands.map((line) => line.slice(0, 19))).toEqual(format === "github" ? ["::error file=app.c,"] : []);
  expect(lines.join("\n")).toContain("::add-mask::word");
});

test("in Markdown, the log's text and names stay inside code", () => {
  const html = Bun.markdown.html(ci(zipSync({ "0_`@octocat`\n# x.txt": Buffer.from(awkward) }), "markdown"));
  expect(html.match(/<pre>/g)).toHaveLength(1);
  expect(html).toContain("@octocat &lt;img");
  expect(html.replace(/<code[^>]*>[^<]*<\/code>/g, "")).not.toMatch(/@|<img|<b>|#12|<h1/);
});

test("the Markdown of many jobs fits a comment, and names those left out", () => {
  const job = (n) =>
    githubLog({
      make: [
        ...Array.from({ length: 90 }, (_, k) => `f${n}.c:${k}:1: error: no ${(k * 7919).toString(26)}`),
        "x ".repeat(2000),
        FAILED,
      ],
    });
  const text = ci(
    zipSync(Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`${n}_job.txt`, Buffer.from(job(n))]))),
    "markdown",
  );
  expect(text.length).toBeLessThan(65_536);
  expect(text).toContain("There is no room for");
});

test("JSON gives the log's text back unchanged", () => {
  expect(JSON.parse(ci(awkward, "json")).logs[0].content).toContain("##[set-output name=a]b and ##vso[task");
});

test("annotations stand at the repository's own paths, with their text escaped", () => {
  expect(ci(fixture("github"), "github")).toContain("\n::error file=test_cart.py,line=5,title=test_discount ");
  expect(ci(awkward, "github")).toContain("title=app.c%3A3%3A1%3A error%3A 100%25 of a%2C b%3A%3Ac::");
  expect(ci(awkward, "github", { GITHUB_WORKSPACE: box.root })).toContain("::error file=project/app.c,line=3,col=1,");
  expect(ci(fixture("github-green"), "github")).not.toContain("::error");
});

test("a command's output, input and status pass through, and only a failure is reported", () => {
  const env = { GITHUB_STEP_SUMMARY: join(box.temp, "summary.md") };
  const run = (status) =>
    box.tc(["ci", "--", "sh", "-c", `cat; echo 'fatal: no route' >&2; exit ${status}`], { input: "in\n", env });
  expect(run(0)).toMatchObject({ status: 0, stdout: "in\nfatal: no route\n" });
  expect(existsSync(env.GITHUB_STEP_SUMMARY)).toBe(false);
  expect(run(7)).toMatchObject({
    status: 7,
    stdout: "in\nfatal: no route\n\n[exit status 7; the digest follows]\nin\nfatal: no route\n",
  });
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toContain("exited with 7\n\n```text\nin\nfatal: no route\n```");
});

test.each([
  [["--", "sh", "-c", "kill -TERM $$"], 143],
  [["--", "no-such-program"], 127],
  [["--", "false"], 1],
  [["--summary", "/no/such/folder", "--", "sh", "-c", "exit 5"], 5],
  [["--baseline", "gone.log", "--", "sh", "-c", "exit 5", "--", "--format"], 5],
])("tc ci %j exits with %d", (args, status) => {
  expect(box.tc(["ci", ...args]).status).toBe(status);
});

test("output arrives while the command runs, and a signal reaches it", async () => {
  const script = "trap 'echo stopped; exit 9' TERM; echo ready; while :; do sleep 0.05; done";
  const child = Bun.spawn([TC, "ci", "--", "sh", "-c", script], { env: box.env, cwd: box.cwd });
  expect(Buffer.from((await child.stdout.getReader().read()).value).toString()).toBe("ready\n");
  child.kill("SIGTERM");
  expect(await child.exited).toBe(9);
});

const action = Bun.YAML.parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

/** Runs the action's last step as GitHub's runner would. */
function runAction(inputs) {
  const job = sandbox({ "a log.txt": fixture("github"), "-b.txt": fixture("travis") });
  const { env, run } = action.runs.steps.at(-1);
  const given = { binary: TC, ...inputs };
  const variables = Object.entries(env).map(([name, value]) => [name, given[/inputs\.(\w+)/.exec(value)[1]] ?? ""]);
  const summary = job.write("summary.md", "");
  const result = job.exec(["bash", "--noprofile", "--norc", "-eo", "pipefail", job.write("step.sh", run)], {
    env: { ...Object.fromEntries(variables), ...IN_RUNNER, GITHUB_STEP_SUMMARY: summary },
  });
  return { ...result, summary: readFileSync(summary, "utf8") };
}

test("the action's scripts hold no expression", () => {
  for (const { run } of action.runs.steps) expect(run).not.toContain("${{");
});

test("the action runs a script, and stops at its first failure", () => {
  const { status, stdout, summary } = runAction({
    run: `echo "it's \\$HOME"\necho 'a.c:1:2: error: bad'\n(exit 3) | cat\necho la$$te`,
  });
  expect(status).toBe(3);
  expect(stdout).toStartWith("it's $HOME\n");
  expect(stdout).toContain("::error file=a.c,line=1,col=2");
  expect(stdout).not.toMatch(/la\d+te/);
  expect(summary).toContain("a.c:1:2: error: bad");
});

test("the action summarises logs, and wants either those or a script", () => {
  const { status, summary } = runAction({ log: "a log.txt\n-b.txt\n" });
  expect(status).toBe(0);
  expect(summary.match(/^### /gm)).toHaveLength(2);
  expect(runAction({}).status).toBe(2);
  expect(runAction({ log: "a log.txt", run: "true" }).status).toBe(2);
});
