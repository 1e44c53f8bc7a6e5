import { Builtins, Cli } from "clipanion";
import { version } from "../../../package.json";
import { messageOf } from "../../system/errors.ts";
import { allCommands, COMMANDS } from "./commands.ts";
import { ReaderGone, STDERR, STDOUT, streamFor, write } from "./io.ts";
import { parse } from "./parse.ts";

const USAGE_ERROR = 2;

async function execute(args: string[]): Promise<number> {
  const classes = Object.hasOwn(COMMANDS, args[0])
    ? (await COMMANDS[args[0]]()).default
    : [...(await allCommands()), Builtins.HelpCommand, Builtins.VersionCommand];
  const cli = Cli.from(classes, { binaryName: "tc", binaryLabel: "tc", binaryVersion: version, enableColors: false });
  const context = { ...Cli.defaultContext, stdout: streamFor(STDOUT), stderr: streamFor(STDERR) };
  const command = parse(cli, args, context);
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
