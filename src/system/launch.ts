// Windows gives a program one line of text, not a list of arguments, and cmd splits that line by rules of its own.
import { commandLine, systemShell } from "./dialects.ts";
import { UserError } from "./errors.ts";
import { IS_WINDOWS } from "./windows.ts";

/** Options for `Bun.spawn`. */
export interface Launch {
  cmd: string[];
  windowsVerbatimArguments?: boolean;
}

function throughCmd(cmd: string, line: string): Launch {
  if (/[\r\n]/.test(line)) throw new UserError("cmd.exe cannot take a line break, and would drop what follows it");
  return { cmd: [cmd, "/d", "/s", "/e:on", "/v:off", "/c", `"${line}"`], windowsVerbatimArguments: true };
}

/** How to start `argv` so that each argument arrives as it is, also in a batch file such as `npm.cmd`. */
export function launchOf(argv: readonly string[], cwd?: string): Launch {
  if (!IS_WINDOWS) return { cmd: [...argv] };
  const [program, ...args] = argv;
  const path = Bun.which(program, { cwd }) ?? program;
  if (/\.(?:cmd|bat)$/i.test(path)) return throughCmd(systemShell().path, commandLine("cmd", [path, ...args]));
  const isScript = /(?:^|\\)cmd\.exe$/i.test(path) && /^(?:\/[ds] )*\/c$/i.test(args.slice(0, -1).join(" "));
  return isScript ? throughCmd(path, args[args.length - 1]) : { cmd: [path, ...args] };
}
