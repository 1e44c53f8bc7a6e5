/**
 * Shell completions, generated from the commands' clipanion definitions so that they cannot fall behind. `menusOf`
 * says what may follow each command; each shell's file prints those menus as a script that never runs tc.
 */
import type { Definition } from "clipanion";
import { oneLine } from "../../../digest/lines.ts";
import { bash } from "./bash.ts";
import { fish } from "./fish.ts";
import type { Choice, Menu } from "./menu.ts";
import { zsh } from "./zsh.ts";

export const SHELLS: Readonly<Record<string, (menus: Menu[]) => string>> = { bash, zsh, fish };

const plainText = (text = ""): string => oneLine(text.replaceAll("`", ""));

/** A definition's path also lists its operands, as in `tc config get <key>`. */
const wordsOf = ({ path }: Definition): string[] => /^\S+((?: [a-z][\w-]*)*)/.exec(path)?.[1].split(" ").slice(1) ?? [];

/** An option's definition reads like `-C,--context #0`. */
function optionsOf({ options }: Definition): Choice[] {
  return options.flatMap(({ definition, description }) => {
    const [names, value] = definition.split(" ");
    return names.split(",").map((word) => ({ word, description: plainText(description), takesValue: Boolean(value) }));
  });
}

export function menusOf(definitions: Definition[]): Menu[] {
  const menus = new Map<string, Menu>();
  const menuAt = (words: string[]): Menu => {
    const path = ["tc", ...words].join(" ");
    return menus.getOrInsert(path, { path, commands: [], options: [{ word: "--help", description: "Show help" }] });
  };
  menuAt([]).options.push({ word: "--version", description: "Print the version" });
  // Shorter paths come first, so that `config` has its own description rather than that of `config get`.
  for (const definition of definitions.toSorted((a, b) => wordsOf(a).length - wordsOf(b).length)) {
    const words = wordsOf(definition);
    for (const [depth, word] of words.entries()) {
      const { commands } = menuAt(words.slice(0, depth));
      if (commands.every((it) => it.word !== word))
        commands.push({ word, description: plainText(definition.description) });
    }
    menuAt(words).options.push(...optionsOf(definition));
  }
  return [...menus.values()];
}
