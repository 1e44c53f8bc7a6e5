import { Builtins, Cli, type Command, type CommandClass } from "clipanion";
import { version } from "../../package.json";
import { messageOf } from "../index.ts";
import { COMMANDS } from "./commands.ts";
import { ReaderGone, STDERR, STDOUT, streamFor, write } from "./io.ts";

const USAGE_ERROR = 2;

async function allCommands(): Promise<CommandClass[]> {
  const modules = await Promise.all(Object.values(COMMANDS).map((load) => load()));
  return [...modules.flatMap((module) => module.default), Builtins.HelpCommand, Builtins.VersionCommand];
}

/** Clipanion takes a value that starts with a dash for an option, but `--grep "--- FAIL"` means the value. */
function bindValues(args: string[], cli: Cli): string[] {
  const options = cli.definitions().flatMap((command) => command.options);
  const withValue = new Set(options.flatMap(({ definition }) => /^(\S+) #0$/.exec(definition)?.[1].split(",") ?? []));
  const bound: string[] = [];
  for (let at = 0; at < args.length; at++) {
    if (args[at] === "--") return [...bound, ...args.slice(at)];
    bound.push(withValue.has(args[at]) && at + 1 < args.length ? `${args[at]}=${args[++at]}` : args[at]);
  }
  return bound;
}

async function execute(args: string[]): Promise<number> {
  const classes = Object.hasOwn(COMMANDS, args[0]) ? (await COMMANDS[args[0]]()).default : await allCommands();
  const cli = Cli.from(classes, { binaryName: "tc", binaryLabel: "tc", binaryVersion: version, enableColors: false });
  const context = { ...Cli.defaultContext, stdout: streamFor(STDOUT), stderr: streamFor(STDERR) };
  let command: Command;
  try {
    command = cli.process(args, context);
  } catch {
    command = cli.process(bindValues(args, cli), context);
  }
  // Clipanion would print a command's error to standard output, with its stack.
  const { promise: failed, reject } = Promise.withResolvers<never>();
  command.catch = async (error) => reject(error);
  return Promise.race([failed, cli.run(command, context)]);
}

/** Runs the command that `args` name, and returns its exit status. */
export async function dispatch(args: string[]): Promise<number> {
  try {
    return await execute(Object.hasOwn(COMMANDS, args[0]) ? args : (await import("./shorthand.ts")).expand(args));
  } catch (error) {
    if (error instanceof ReaderGone) return 0;
    write(STDERR, `tc: ${messageOf(error)}\n`);
    return USAGE_ERROR;
  }
}
