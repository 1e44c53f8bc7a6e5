import { describe, expect, test } from "bun:test";
import { sandbox } from "../support/tc.ts";
import { describeAll, outputOf } from "./support.ts";

/** Each prints what the shell offers for the line in its first argument, with the script in the file `_tokcut`. */
const DRIVERS = {
  bash: `source ./_tokcut; read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    function=$(complete -p "\${COMP_WORDS[0]}" | sed 's/.*-F \\([^ ]*\\).*/\\1/'); $function; printf '%s\\n' "\${COMPREPLY[@]}"`,
  fish: "source ./_tokcut; complete -C $argv[1]",
  // zsh completes only in a terminal. Tab inserts every match, and the line is then echoed.
  zsh: `zmodload zsh/zpty; zpty shell zsh -f
    zpty -w shell 'fpath=(. $fpath); autoload -U compinit; compinit -uD; zstyle ":completion:*" completer _all_matches _complete'
    zpty -w shell 'zstyle ":completion:*" insert true; bindkey -e'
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
      ["tc li", "list", "library-call"],
    ])("completes %s", (line, wanted, unwanted) => {
      const choices = offered(shell, line);
      expect(choices).toContain(wanted);
      expect(choices).not.toContain(unwanted);
    });
  });
}

test("an unknown shell is refused", () => {
  const { status, stderr } = sandbox().tc(["completions", "csh"]);
  expect([status, stderr]).toEqual([2, 'tc: There are completions for bash, zsh, fish, not for "csh".\n']);
});
