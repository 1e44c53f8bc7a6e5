import { counted } from "../../digest/lines.ts";
import { condensed } from "../text.ts";
import type { Found, Reader } from "../types.ts";

const QUOTED = /(--.*|\/\*[\s\S]*?(?:\*\/|$))|'(?:\\.|[^'\\])*'?|(\$\w*\$)[\s\S]*?(?:\2|$)/g;
/** What ends a statement, and what opens or closes a block in which `;` does not. */
const BOUNDARY =
  /;|^GO$|\bEND\s+(?:IF|LOOP|WHILE|REPEAT)\b|\bEND(?:\s+CASE)?\b|\bCASE\b|\bBEGIN\b(?!\s*(?:;|TRAN|WORK|DEFERRED|IMMEDIATE|EXCLUSIVE|ISOLATION))/gim;
const SUBJECT =
  /\b(?:TABLE|VIEW|INDEX|FUNCTION|PROCEDURE|TRIGGER|TYPE|SCHEMA|SEQUENCE|DATABASE|EXTENSION|POLICY|INTO|UPDATE|FROM)\s+(?:IF\s+(?:NOT\s+)?EXISTS\s+|ONLY\s+|CONCURRENTLY\s+)*([\p{L}\p{N}_."`[\]]+)/iu;
const LONGEST_STATEMENT = 100;

/** Statements. A run of inserts into one table is one entry. */
export default {
  find(text) {
    const syntax = text.replace(QUOTED, (match, comment) => (comment ? " " : "'").repeat(match.length));
    const found: Found[] = [];
    let inserts = 0;
    for (const [start, to] of statements(syntax)) {
      const indent = syntax.slice(start, to).search(/[^\s;]/);
      if (indent < 0) continue;
      const from = start + indent;
      const head = syntax.slice(from, Math.min(to, from + 400));
      const kind = head.split(/\W/, 1)[0].toLowerCase();
      const name = SUBJECT.exec(head)?.[1].replace(/["`[\]]/g, "") ?? kind;
      const end = from + syntax.slice(from, to).trimEnd().length;
      const firstLine = text.slice(from, Math.min(end, from + 400)).split("\n", 1)[0];
      const previous = found.at(-1);
      if (kind === "insert" && previous?.kind === kind && previous.name === name) {
        previous.signature = `${firstLine.split(/\(|\bVALUES\b/i, 1)[0].trim()} [${counted(++inserts, "statements")}]`;
        previous.to = end;
        continue;
      }
      inserts = 1;
      const signature = condensed(firstLine, LONGEST_STATEMENT).replace(/ ?[(;]$/, "");
      found.push({ kind, name, signature, from, signatureTo: from + 1, to: end });
    }
    return { found };
  },
} satisfies Reader;

function* statements(syntax: string): Generator<[from: number, to: number]> {
  let from = 0;
  let depth = 0;
  for (const { 0: word, index } of syntax.matchAll(BOUNDARY)) {
    if (/^(BEGIN|CASE)$/i.test(word)) depth++;
    else if (/^END(\s+CASE)?$/i.test(word)) depth = Math.max(0, depth - 1);
    else if (/^GO$/i.test(word) || (word === ";" && !depth)) {
      yield [from, word === ";" ? index + 1 : index];
      from = index + word.length;
      depth = 0;
    }
  }
  yield [from, syntax.length];
}
