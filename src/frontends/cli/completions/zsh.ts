import { shellWord } from "../../../system/shell.ts";
import type { Choice, Menu } from "./menu.ts";

const list = (choices: Choice[]): string =>
  `(${choices.map(({ word, description }) => shellWord(`${word}:${description}`)).join(" ")})`;

/** Works both as a file on `fpath` and when sourced. */
export function zsh(menus: Menu[]): string {
  const cases = menus.map(
    ({ path, commands, options }) => `    '${path}') subcommands=${list(commands)} flags=${list(options)} ;;`,
  );
  return `#compdef tc tokcut

_tokcut_menu() {
  case $1 in
${cases.join("\n")}
    *) return 1 ;;
  esac
}

_tokcut() {
  local menu=tc word
  local -a subcommands flags
  _tokcut_menu tc
  for word in "\${(@)words[2,CURRENT-1]}"; do
    if [[ $word == -- ]]; then _default; return; fi
    if _tokcut_menu "$menu $word"; then menu="$menu $word"; else subcommands=(); fi
  done
  if [[ $PREFIX == -* ]]; then _describe option flags; else _describe command subcommands || _files; fi
}

compdef _tokcut tc tokcut
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _tokcut "$@"; fi
`;
}
