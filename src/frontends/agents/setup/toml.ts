import { patch, stringify } from "@decimalturn/toml-patch";
import { messageOf, UserError } from "../../../system/errors.ts";
import type { Entry } from "../types.ts";
import { addToJson, removeFromJson } from "./json.ts";

export function parseToml(text: string): object {
  try {
    return Bun.TOML.parse(text);
  } catch (error) {
    throw new UserError(`it is not valid TOML (${messageOf(error)})`);
  }
}

/** Makes the change on the file's values as JSON, and then patches the difference into its text. */
function edit(text: string, change: (json: string) => string): string {
  const before = JSON.stringify(parseToml(text));
  const after = change(before);
  if (after === before) return text;
  const wanted = JSON.parse(after || "{}");
  const patched = patch(text, wanted, { inlineTableStart: 2, trailingNewline: 1 });
  if (!Bun.deepEquals(parseToml(patched), wanted)) throw new UserError("a change would alter its other values");
  return patched.trim() && patched;
}

export function addToToml(text: string, entry: Entry): string {
  const [key] = entry.at;
  if (entry.kind === "member" || key in parseToml(text)) return edit(text, (json) => addToJson(json, entry));
  // The library can start a list of tables only inline, after which the user could add no `[[table]]` to it.
  return `${text && `${text.trimEnd()}\n\n`}[[${key}]]\n${stringify(entry.value)}`;
}

export const removeFromToml = (text: string, entry: Entry): string => edit(text, (json) => removeFromJson(json, entry));
