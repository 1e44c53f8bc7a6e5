// Log text stays text, wherever it is written: it closes no fence, mentions nobody and gives a runner no command.

import { oneLine } from "../../digest/lines.ts";

/** Runners also end a line at a lone carriage return, and skip any leading space. */
const WORKFLOW_COMMAND = /^([^\S\n]|\u0085)*(?=::\w[^\n]*::)/gm;
/** GitHub's older syntax and Azure's, which count anywhere in a line. */
const TAGGED_COMMAND = /##(vso)?\[/gi;
const TAGGED_COMMAND_BUT_MARKS = /##(vso)?\[(?!(?:error|warning|group|endgroup|section)\])/gi;

/** Breaks runners' commands with a backslash. `keepsMarks` leaves those that only label a line, such as `##[error]`. */
export function withoutCommands(text: string, keepsMarks = false): string {
  return text
    .replace(WORKFLOW_COMMAND, "$&\\")
    .replace(keepsMarks ? TAGGED_COMMAND_BUT_MARKS : TAGGED_COMMAND, "##$1\\[");
}

function backticksFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

export function codeBlock(text: string): string {
  const fence = backticksFor(text, 3);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}

export function codeSpan(text: string): string {
  const ticks = backticksFor(text, 1);
  const padding = text.includes("`") ? " " : "";
  return `${ticks}${padding}${oneLine(text) || " "}${padding}${ticks}`;
}

/** JSON on one line that starts with a brace. Its values are unchanged once parsed. */
export function inertJson(value: unknown): string {
  const json = JSON.stringify(value, (_, field) => (typeof field === "string" ? field.toWellFormed() : field));
  return json.replace(TAGGED_COMMAND, (command) => `#\\u0023${command.slice(2)}`);
}

const percentEncoded = (text: string, special: RegExp): string =>
  withoutCommands(text).replace(special, encodeURIComponent);

/** A GitHub workflow command that makes an error annotation. */
export function errorCommand(message: string, properties: Record<string, string | undefined>): string {
  const given = Object.entries(properties).flatMap(([key, value]) =>
    value ? `${key}=${percentEncoded(value, /[%\r\n:,]/g)}` : [],
  );
  return `::error ${given.join(",")}::${percentEncoded(message, /[%\r\n]/g)}\n`;
}
