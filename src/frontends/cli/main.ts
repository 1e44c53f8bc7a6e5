/**
 * The command line. It loads only the command that was asked for, parses its options with clipanion,
 * and leaves the work to the folders below src/frontends.
 */
const args = process.argv.slice(2);
const isHookCall = args[0] === "hook" && !args[1]?.startsWith("-");

process.exit(
  isHookCall
    ? await (await import("./hook.ts")).hook(args.slice(1))
    : await (await import("./dispatch.ts")).dispatch(args),
);

export {};
