import type { Choice, Menu } from "./menu.ts";

const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;

const optionFlags = ({ word, takesValue }: Choice): string =>
  `${word.startsWith("--") ? `-l ${word.slice(2)}` : `-s ${word.slice(1)}`}${takesValue ? " -r" : ""}`;

function rulesOf({ path, commands, options }: Menu): string[] {
  const rule = (test: string, flags: string, { description }: Choice): string =>
    `complete -c tc -c tokcut -n "${test} '${path}'" ${flags} -d ${quoted(description)}`;
  return [
    ...commands.map((command) => rule("__tokcut_after", `-f -a ${command.word}`, command)),
    ...options.map((option) => rule("__tokcut_within", optionFlags(option), option)),
  ];
}

export function fish(menus: Menu[]): string {
  return `function __tokcut_after
    set -l typed tc (commandline -opc)[2..]
    test "$typed" = $argv[1]
end

function __tokcut_within
    set -l menu tc
    for word in (commandline -opc)[2..]
        contains -- "$menu $word" ${menus.map(({ path }) => quoted(path)).join(" ")}; and set menu "$menu $word"
    end
    test $menu = $argv[1]
end

${menus.flatMap(rulesOf).join("\n")}
`;
}
