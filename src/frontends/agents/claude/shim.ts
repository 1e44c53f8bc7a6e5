// The script behind CLAUDE_CODE_SHELL_PREFIX. It runs each command itself, and starts tc only afterwards
// and only for a failure, so that a missing or broken tc cannot change how a command runs.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { orNothing } from "../../../system/errors.ts";
import { shellWord, stablePath } from "../../../system/shell.ts";
import { replaceFile } from "../setup/files.ts";
import { OWN_FILE_MARK } from "../setup/standard-parts.ts";
import { userFolder } from "./settings.ts";

export const PREFIX = "CLAUDE_CODE_SHELL_PREFIX";
/** The user's own prefix, which the shim goes on using. */
export const EARLIER_PREFIX = "TOKCUT_EARLIER_SHELL_PREFIX";
export const SHIM_NAME = "tokcut-shell";

/** Never in the project, where a sandboxed command could edit it, and a move would break every command. */
export const shimFile = (home: string): string => join(userFolder(home), SHIM_NAME);

/** Without its prefix the client can run no command. Hooks do not need it, so a session's start puts it back. */
export function restoreShim(): void {
  const file = shimFile(homedir());
  const isRunnable = (statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o100;
  // The path by which the client started the hook is the one that `tc init` wrote.
  const program = isAbsolute(process.argv0) ? process.argv0 : stablePath();
  if (process.env[PREFIX] === file && !isRunnable) orNothing(() => replaceFile(file, shimText(program), 0o755));
}

export function shimText(program: string): string {
  // dash would drop variables with unusual names, such as exported functions. -p skips $BASH_ENV.
  return `#!${existsSync("/bin/bash") ? "/bin/bash -p" : "/bin/sh"}
# ${OWN_FILE_MARK}
# Claude Code runs every command through this script, and none without it. Do not delete it by hand.
tokcut=${shellWord(program)}
for tokcut_script; do :; done

case $tokcut_script in
  *' && pwd -P >| '*) tokcut_shell=\${SHELL:-bash} ;;
  *) tokcut_shell=/bin/sh tokcut= ;; # A hook or an MCP server.
esac
case \${${EARLIER_PREFIX}-} in
  '') set -- "$tokcut_shell" -c "$tokcut_script" ;;
  *' -'*) eval "set -- \\"\\\${${EARLIER_PREFIX}% -*}\\" -\${${EARLIER_PREFIX}##* -} \\"\\$tokcut_script\\"" ;;
  *) set -- "$${EARLIER_PREFIX}" "$tokcut_script" ;;
esac
# The client gives a command a file to write to, where a digest can later replace a failure's output.
[ -x "$tokcut" ] && [ -f /dev/fd/1 ] || exec "$@"

# This shell's own remark on a command that a signal ended must not join the output.
{ (exec "$@" 2>&9 9>&-); } 9>&2 2>/dev/null
tokcut_status=$?
if [ $tokcut_status -ne 0 ]; then
  unset BUN_OPTIONS BUN_BE_BUN
  { "$tokcut" hook shell $tokcut_status "$tokcut_script"; } 3>&1 >/dev/null 2>&1 </dev/null
fi
exit $tokcut_status
`;
}
