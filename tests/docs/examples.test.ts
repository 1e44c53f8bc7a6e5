// Runs the manual's examples against the compiled binary, page by page, in the project of project.ts.
//
// - A statement of an `sh` or `console` block is RUN, and must exit with 0, if it calls tc and otherwise only the
//   stand-ins and PLAIN_TOOLS. A `console` block's output must match too: a line `…` stands for any lines.
// - Any other statement installs, builds, or needs a network, a server or a real agent. It is only CHECKED for naming
//   real commands, options, scripts and files, as are the calls of tc in the prose.
// - A block with a `title` is a file, which later examples may use.
import { expect, test } from "bun:test";
import { parse } from "unbash";
import { commandOf, faultsOfNames, isTc } from "./names.ts";
import { blocksOf, PAGES, proseOf, textOf } from "./pages.ts";
import { newProject, STAND_INS } from "./project.ts";

const PLAIN_TOOLS = ["cat", "echo", "grep", "head", "printf", "seq", "tail", "wc"];
const NEEDS_SERVER_OR_AGENT = ["serve", "mcp", "hook", "doctor", "discover", "compact"];
/** Like grep, these exit with 1 if they find nothing, as they may for a name that the example made up. */
const SEARCHES = ["search", "refs", "symbol"];

/** The words of each simple command in a statement, with the files that it is redirected from. */
function commandsIn(statement) {
  const commands = [];
  JSON.stringify(statement, (_, node) => {
    if (node?.type === "Command" && node.name) {
      const words = node.suffix.map((item) => (item.operator === "<" ? item.target : item));
      commands.push([node.name, ...words].flatMap((word) => (word.type !== "Word" ? [] : word.value)));
    }
    return node;
  });
  return commands;
}

function examplesOf({ language, code }) {
  const statementsOf = (script, output) =>
    parse(script).commands.map((statement) => ({
      script: script.slice(statement.pos, statement.end),
      commands: commandsIn(statement),
      output,
    }));
  if (language === "sh") return statementsOf(code);
  const exchanges = language === "console" ? [...code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)] : [];
  return exchanges.flatMap(([, script, output]) => statementsOf(script, output || undefined));
}

function isRun({ commands, output }) {
  const isAtHand = ([program, ...args]) =>
    /^(?:tc|tokcut)$/.test(program)
      ? !NEEDS_SERVER_OR_AGENT.includes(args[0]) && !(args[0] === "init" && args.includes("all"))
      : program in STAND_INS || PLAIN_TOOLS.includes(program);
  return commands.every(isAtHand) && (output !== undefined || commands.some(([program]) => isTc(program)));
}

/** Without what differs between machines: ids, and the name that tc goes by beside iproute2. */
const comparable = (text) => text.replace(/\b(?:tc|tokcut) show [0-9a-f]{8,}/g, "tc show ID").replace(/ +$/gm, "");

function matches(printed, documented) {
  const lines = comparable(documented).split("\n");
  const pattern = lines.slice(0, -1).map((line) => (line === "…" ? "(?:.*\n)*" : `${RegExp.escape(line)}\n`));
  return new RegExp(`^${pattern.join("")}$`).test(comparable(printed));
}

function faultsOfRun(project, { script, commands, output }) {
  const { status, stdout, stderr } = project.run(script);
  const mayFindNothing = commands.some(([, command]) => SEARCHES.includes(command));
  if (status !== 0 && !(status === 1 && mayFindNothing)) return [`status ${status}: ${stderr}`];
  // tc goes on past a faulty setting or filter, and only says so.
  if (/^tc: (?!.*not trusted)/m.test(stderr)) return [stderr];
  return output === undefined || matches(stdout, output) ? [] : [`it prints:\n${stdout}`];
}

function faultsOfPage(markdown) {
  const faults = [];
  const report = (example, found) => faults.push(...found.map((fault) => `${example}: ${fault}`));
  for (const [, call] of proseOf(markdown).matchAll(/`((?:tc|tokcut) [^`\n]+)`/g)) {
    const words = call.split(" ");
    if (commandOf(words.slice(1))) report(call, faultsOfNames(words));
  }
  const blocks = blocksOf(markdown);
  const project = blocks.flatMap(examplesOf).some(isRun) ? newProject(blocks) : undefined;
  let lacksInterpreter = false;
  for (const block of blocks) {
    if (block.title) project?.write(block.title, block.code);
    lacksInterpreter ||= Boolean(block.title) && block.language === "python" && !project?.has("python3");
    for (const example of examplesOf(block)) {
      const misnamed = example.commands.flatMap(faultsOfNames);
      const runs = !misnamed.length && !lacksInterpreter && isRun(example);
      report(example.script, runs ? faultsOfRun(project, example) : misnamed);
    }
  }
  return faults;
}

test.each(PAGES)(
  "the examples of %s work",
  (page) => {
    expect(faultsOfPage(textOf(page))).toEqual([]);
  },
  60_000,
);

test("each kind of broken example would be seen", () => {
  const broken = [
    "tc shwo 7f3a91c2",
    "tc pipe --budget many < job.log",
    "tc config set budgie 1",
    "tc serve --prot 80",
    "npm install && build/out/tc pipe < tests/fixtures/gone.txt",
    "npm run biuld",
    "./install.sh --prefex /opt",
  ];
  const sound = ["tc show 7f3a91c2 1-2", "tc run -- pytest --lf", "tc serve --port 80"];
  const markdown = [
    "Try `tc gc --everything`.",
    ...["```sh", ...broken, ...sound, "```"],
    ...["```console", "$ echo one | tc pipe", "two", "$ seq 3 | tc pipe", "…", "3", "```"],
  ].join("\n");
  const examples = faultsOfPage(markdown).map((fault) => fault.split(": ")[0]);
  expect(examples).toEqual(["tc gc --everything", ...broken, "echo one | tc pipe"]);
});
