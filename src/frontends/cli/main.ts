/**
 * The command line. It loads only the command that was asked for, parses its options with clipanion,
 * and leaves the work to the folders below src/frontends.
 */
import { exitWith } from "../../system/windows.ts";

const args = process.argv.slice(2);
const isHookCall = args[0] === "hook" && !args[1]?.startsWith("-");

// Older Cursor builds and Continue load Claude Code's hooks but drop their arguments. Cursor takes a help text for a
// broken answer, and blocks the agent's command. Hosts set this variable for hooks only.
if (args.length === 0 && process.env.CLAUDE_PROJECT_DIR && (await import("./hook.ts")).hasHookEvent()) process.exit(0);

exitWith(
  isHookCall
    ? await (await import("./hook.ts")).hook(args.slice(1))
    : await (await import("./dispatch.ts")).dispatch(args),
);
