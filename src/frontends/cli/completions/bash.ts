import type { Choice, Menu } from "./menu.ts";

const words = (choices: Choice[]): string => `'${choices.map(({ word }) => word).join(" ")}'`;

/** Also runs in the bash 3.2 of macOS, and without the bash-completion package. */
export function bash(menus: Menu[]): string {
  const cases = menus.map(
    ({ path, commands, options }) => `    '${path}') commands=${words(commands)} options=${words(options)} ;;`,
  );
  return `_tokcut_menu() {
  case $1 in
${cases.join("\n")}
    *) return 1 ;;
  esac
}

_tokcut() {
  local menu=tc commands options word current=\${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  _tokcut_menu tc
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == -- ]]; then return; fi
    if _tokcut_menu "$menu $word"; then menu="$menu $word"; else commands=; fi
  done
  if [[ $current == -* ]]; then commands=$options; fi
  COMPREPLY=($(compgen -W "$commands" -- "$current"))
}

complete -o default -F _tokcut tc tokcut
`;
}
