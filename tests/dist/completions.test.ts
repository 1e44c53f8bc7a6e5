import { describe, expect, test } from "bun:test";
import { sandbox } from "../support/tc.ts";
import { describeAll, outputOf } from "./support.ts";

/** Each prints what the shell offers for the line in its first argument, with the script in the file `_tokcut`. */
const DRIVERS = {
  bash: `source ./_tokcut; read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    function=$(complete -p "\${COMP_WORDS[0]}" | sed 's/.*-F \\([^ ]*\\).*/\\1/'); $function; printf '%s\\n' "\${COMPREPLY[@]}"`,
  fish: "source ./_tokcut; complete -C $argv[1]",
  // zsh completes only in a terminal: type Tab, then make the line print itself.
  zsh: `zmodload zsh/zpty; TERM=xterm zpty shell zsh -f
    zpty -w shell 'fpath=($PWD $fpath); autoload -U compinit; compinit -uD; bindkey -e; print ready$?'
    zpty -r -m shell screen '*ready0*'
    zpty -w shell "$1"$'\\t\\x01print -l -- >offered \\x05; exit'; zpty -r shell >/dev/null; cat offered`,
};

function offered(shell, line) {
  const box = sandbox();
  box.write("_tokcut", outputOf(box.tc(["completions", shell])));
  const output = outputOf(box.exec([shell, "-c", DRIVERS[shell], ...(shell === "fish" ? [] : [shell]), line]));
  return output.split("\n").map((choice) => choice.split("\t")[0]);
}

for (const shell of Object.keys(DRIVERS)) {
  (shell === "bash" ? describe : describeAll)(shell, () => {
    test.each([
      ["tc pi", "pipe", "run"],
      ["tokcut config un", "unset", "get"],
      ["tc pipe --json --bu", "--budget", "--query"],
      ["tc mcp proxy --de", "--descriptions", "--root"],
      ["tc lis", "list", "show"],
    ])("completes %s", (line, wanted, unwanted) => {
      const choices = offered(shell, line);
      expect(choices).toContain(wanted);
      expect(choices).not.toContain(unwanted);
    });
  });
}

test("the library's own command is not offered", () => {
  expect(sandbox().tc(["completions", "bash"]).stdout).not.toContain("library-call");
});

test("an unknown shell is refused", () => {
  const { status, stderr } = sandbox().tc(["completions", "csh"]);
  expect([status, stderr]).toEqual([2, 'tc: There are completions for bash, zsh, fish, not for "csh".\n']);
});
