// The three languages in which a command line is written, and the shell that the user speaks one of them to.
import { basename } from "node:path";
import { shellWord } from "./shell.ts";
import { IS_WINDOWS, parentProgram } from "./windows.ts";

export type Dialect = "posix" | "powershell" | "cmd";

export interface Shell {
  path: string;
  dialect: Dialect;
}

const DIALECTS: Record<string, Dialect | undefined> = {
  bash: "posix",
  zsh: "posix",
  pwsh: "powershell",
  powershell: "powershell",
  cmd: "cmd",
};

/** PowerShell would otherwise turn every failing status into 1. */
const EXIT_WITH_STATUS = "if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } exit 1 }";

/** One argument in PowerShell, which also takes curly quotes for quotes. */
export function powerShellWord(text: string): string {
  return /^[a-z][\w:./\\-]*$/i.test(text) ? text : `'${text.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

/**
 * One argument on a `cmd /c` line. It cannot hold a line break. cmd expands `%NAME%` even between quotes and has no
 * escape for that, so each `%` is followed by an empty slice of a variable, which ends the would-be name.
 */
export function cmdWord(text: string): string {
  if (/^[\w@+:./\\-]+$/.test(text)) return text;
  const escaped = text.replace(/\\+(?="|$)/g, "$&$&").replaceAll('"', '""');
  return `"${escaped.replaceAll("%", "%%cd:~,%")}"`;
}

/** The line that runs `argv` in a shell of this dialect. */
export function commandLine(dialect: Dialect, argv: readonly string[]): string {
  if (dialect === "powershell") return `& ${argv.map(powerShellWord).join(" ")}`;
  return argv.map(dialect === "cmd" ? cmdWord : shellWord).join(" ");
}

/** The shell that every machine of this platform has. */
export function systemShell(): Shell {
  return IS_WINDOWS
    ? { path: process.env.ComSpec || "cmd.exe", dialect: "cmd" }
    : { path: "/bin/sh", dialect: "posix" };
}

function shellAt(path: string | null | undefined): Shell | undefined {
  const dialect = path && DIALECTS[basename(path.toLowerCase(), ".exe")];
  return dialect && Bun.which(path) ? { path, dialect } : undefined;
}

/**
 * The shell for `tc run -c`. On Linux and macOS it is the user's if that is bash or zsh, else bash, else sh.
 * Windows has no login shell, so it is the one that started tc, else Git Bash's `SHELL`, else PowerShell, else cmd.
 */
export function userShell(): Shell {
  const own = shellAt(process.env.SHELL);
  if (!IS_WINDOWS) return own?.dialect === "posix" ? own : { path: Bun.which("bash") ?? "/bin/sh", dialect: "posix" };
  const found = shellAt(parentProgram()) ?? own ?? shellAt(Bun.which("pwsh") ?? Bun.which("powershell"));
  return found ?? systemShell();
}

/** The command that runs a script and exits with its status. Start it through `launchOf`. */
export function shellCommand(script: string, { path, dialect }: Shell = userShell()): string[] {
  if (dialect === "powershell") return [path, "-NoProfile", "-Command", `${script}\n${EXIT_WITH_STATUS}`];
  return dialect === "cmd" ? [path, "/d", "/s", "/c", script] : [path, "-c", script];
}
