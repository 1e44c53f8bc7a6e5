// The definitions in Dart, Lua and Swift files, found without tree-sitter. Each yields `{ path, definitions }`.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";

const DART_KINDS =
  /^(CLASS|MIXIN|ENUM|EXTENSION|EXTENSION_TYPE|FUNCTION|METHOD|CONSTRUCTOR|GETTER|SETTER|\w*TYPE_ALIAS)$/;
const lineAt = (text, offset) => text.slice(0, offset).split("\n").length;

/** The outlines of the Dart SDK's analysis server. */
export async function* dart(paths) {
  const argv = ["dart", "language-server", "--protocol=analyzer", "--suppress-analytics"];
  const server = Bun.spawn(argv, { stdin: "pipe" });
  const send = (method, params) => server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
  send("analysis.setAnalysisRoots", { included: paths, excluded: [] });
  send("analysis.setSubscriptions", { subscriptions: { OUTLINE: paths } });
  const waiting = new Set(paths);
  const flat = (node) => [node, ...(node.children ?? []).flatMap(flat)];
  for await (const line of createInterface(Readable.fromWeb(server.stdout))) {
    const { event, params } = JSON.parse(line);
    if (event !== "analysis.outline" || !waiting.delete(params.file)) continue;
    const text = readFileSync(params.file, "utf8");
    const definitions = flat(params.outline)
      .filter(({ element }) => DART_KINDS.test(element.kind) && element.name)
      .map(({ element, offset, length }) => {
        // The server's range starts with the doc comment.
        const [comments] = /^(?:\s*\/\/.*|\s*\/\*[\s\S]*?\*\/)*\s*/.exec(text.slice(offset));
        const name = element.name.replace(/.*\./, "");
        return `${name} ${lineAt(text, offset + comments.length)}-${lineAt(text, offset + length)}`;
      });
    yield { path: params.file, definitions };
    if (!waiting.size) break;
  }
  server.kill();
}

/** The ranges that Lua's compiler lists, for the functions that have a name on their first line. */
export function* lua(paths) {
  for (const path of paths) {
    const { stdout, success } = Bun.spawnSync(["luac5.4", "-l", "-p", path]);
    const lines = readFileSync(path, "utf8").split("\n");
    const definitions = [...stdout.toString().matchAll(/^function <.*:(\d+),(\d+)>/gm)].flatMap(([, first, last]) => {
      const [, declared, assigned] = /function +[\w.:]*?(\w+) *\(|(\w+) *= *function\b/.exec(lines[first - 1]) ?? [];
      return declared || assigned ? `${declared ?? assigned} ${first}-${last}` : [];
    });
    if (success) yield { path, definitions };
  }
}

const SWIFT_QUOTED =
  /\/\/.*|\/\*[\s\S]*?\*\/|(#*)"""[\s\S]*?"""\1|(#+)".*?"\2|"(?:\\\((?:[^()\n]|\([^()]*\))*\)|\\.|[^"\\\n])*"/g;
const SWIFT_DECLARATION =
  /^((?:[ \t]*@\w+(?:\([^()]*\))?\s)*[ \t]*(?:\w+(?:\(\w+\))? )*?)(?:(?:func|class(?! (?:func|var|override) )|struct|enum|protocol|extension|actor) ([\w.`]+|[^\w\s(]+)|(init|deinit|subscript)(?=[?(< ]))/gm;

/** Swift's compiler is not packaged for Debian, so this finds keywords and counts brackets. */
export function* swift(paths) {
  for (const path of paths) {
    const code = readFileSync(path, "utf8").replace(SWIFT_QUOTED, (quoted) => quoted.replace(/[^\n]/g, " "));
    const definitions = [...code.matchAll(SWIFT_DECLARATION)].map(({ 0: head, 2: name, 3: keyword, index }) => {
      let [depth, end] = [0, index + head.length];
      for (; end < code.length; end++) {
        depth += "({".includes(code[end]) - ")}".includes(code[end]);
        // A protocol's requirement has no body.
        const endsLine = code[end] === "\n" && !/^\s*(\{|->|where\b|throws\b|async\b)/.test(code.slice(end));
        if (depth <= 0 && (code[end] === "}" || (endsLine && !/(,|where|->)$/.test(code.slice(end - 6, end))))) break;
      }
      return `${name ?? keyword} ${lineAt(code, index)}-${lineAt(code, end)}`;
    });
    yield { path, definitions };
  }
}
