// A hook's command, for hosts that hand it to a shell.
import { commandLine, type Shell, shellCommand } from "../../../system/dialects.ts";
import { UserError } from "../../../system/errors.ts";
import { IS_WINDOWS } from "../../../system/windows.ts";
import type { Place } from "../types.ts";

/** These would make the executable act as Bun. */
const BUN_VARIABLES = ["BUN_OPTIONS", "BUN_BE_BUN"];

/** For `sh`, with nothing after the arguments, so that a host can append a redirection. */
export function posixHookCall({ program }: Place, agent: string): string {
  return commandLine("posix", ["env", ...BUN_VARIABLES.flatMap((name) => ["-u", name]), program, "hook", agent]);
}

/** It holds no `$`, which Gemini CLI would expand when it loads its settings. */
export function powerShellHook({ program }: Place, agent: string): string {
  const unset = `Remove-Item ${BUN_VARIABLES.map((name) => `Env:${name}`).join(",")} -ErrorAction Ignore`;
  return `${unset}; try { ${commandLine("powershell", [program, "hook", agent])} } catch {}; exit 0`;
}

/** For `sh`, or for PowerShell on Windows. Its failure is hidden, since status 2 would block the agent's call. */
export function hookCommand(place: Place, agent: string): string {
  return IS_WINDOWS ? powerShellHook(place, agent) : `${posixHookCall(place, agent)} 2>/dev/null || true`;
}

/** tc's path for a host on Windows that may use cmd, PowerShell or Git Bash. The three share no way to quote it. */
export const unquotedProgram = ({ program }: Place): string => program.replaceAll("\\", "/");

export function checkNeedsNoQuotes(place: Place): void {
  if (!IS_WINDOWS || /^[\p{L}\p{N}_:/.~-]+$/u.test(unquotedProgram(place))) return;
  throw new UserError(`it may start tc from any shell, so move ${place.program} to a path without spaces or signs`);
}

/** The command that runs `line` as a host would: in `sh`, or on Windows in the given kind of shell. */
export function inHostShell(line: string, onWindows: "powershell" | "cmd" = "powershell"): string[] {
  const path = onWindows === "cmd" ? process.env.ComSpec || "cmd.exe" : (Bun.which("pwsh") ?? "powershell.exe");
  const shell: Shell = IS_WINDOWS ? { path, dialect: onWindows } : { path: "sh", dialect: "posix" };
  return shellCommand(line, shell);
}
