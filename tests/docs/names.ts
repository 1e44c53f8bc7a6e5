// Whether an example names things that exist: tc's commands and options, and this repository's scripts and files.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scripts } from "../../package.json";
import { ROOT, sandbox } from "../support/tc.ts";
import { STAND_INS } from "./project.ts";

/** From the binary's help: each command's words, and whether each of its options takes a value. Longest first. */
const COMMANDS = Array.from(
  sandbox()
    .tc(["--help"])
    .stdout.matchAll(/^ +tc((?: [a-z]+)+)(.*)$/gm),
  ([, path, usage]) => ({
    path: path.trim().split(" "),
    options: new Map(
      [...usage.matchAll(/\[(-[\w,-]+)( #0)?\]/g)].flatMap(([, names, value]) =>
        names.split(",").map((name) => [name, Boolean(value)]),
      ),
    ),
  }),
).sort((a, b) => b.path.length - a.path.length);

export const isTc = (program) => /^(?:\S*\/)?(?:tc|tokcut)$/.test(program);

export const commandOf = (args) => COMMANDS.find(({ path }) => path.every((word, at) => word === args[at]));

function faultsOfTc(args) {
  const command = commandOf(args);
  if (!command) return args[0] in STAND_INS || /^--(?:help|version)$/.test(args[0]) ? [] : [`no command ${args[0]}`];
  const { path, options } = command;
  for (let at = path.length; at < args.length && args[at] !== "--"; at++) {
    const isOption = /^--?[a-z]/i.test(args[at]);
    if (!isOption && path[0] === "run") break;
    const name = args[at].replace(/=.*/s, "").replace(/^--no-/, "--");
    if (isOption && name !== "--help" && !options.has(name)) return [`no option ${name}`];
    if (options.get(args[at])) at++;
  }
  return [];
}

const isInRepository = (path) => [path, `${path}.test.ts`].some((name) => existsSync(join(ROOT, name)));

/** What is wrong with the words of one simple command. */
export function faultsOfNames([program, ...args]) {
  const paths = [program, ...args].filter((word) =>
    /^(?:\.\/install|\.ci\/|tests\/|scripts\/|build\/(?!out))/.test(word),
  );
  const faults = paths.filter((path) => !isInRepository(path)).map((path) => `no file ${path}`);
  if (isTc(program)) faults.push(...faultsOfTc(args));
  if (/^(?:npm|bun)$/.test(program) && args[0] === "run" && !(args[1] in scripts)) faults.push(`no script ${args[1]}`);
  if (program === "./install.sh") {
    const source = readFileSync(join(ROOT, program), "utf8");
    faults.push(
      ...args.filter((arg) => arg.startsWith("--") && !source.includes(arg)).map((arg) => `no option ${arg}`),
    );
  }
  return faults;
}
