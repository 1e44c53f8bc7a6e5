// A user's program. It prints what the library gave it, so that runtimes and ways to install can be compared.
import { readFileSync } from "node:fs";
import { compress, outline, read, refs, search, show, symbol, UserError } from "tokcut";

const log = readFileSync("build.log");
const digest = await compress(log.toString(), { command: "make", retrieval: "fetch({id})" });

console.log(
  JSON.stringify({
    digest,
    fromBytes: (await compress(log, { command: "make", retrieval: "fetch({id})" })).content,
    unchanged: await Promise.all(["", "\ufeffé\r\n\ud83d"].map(async (text) => (await compress(text)).content)),
    original: await show(digest.id),
    found: await show(digest.id, { grep: "disk", context: 0 }),
    end: await show(digest.id, { range: [3000, Infinity] }),
    names: (await outline("a.py", { text: "def greet():\n    pass\n" })).definitions.map(({ name }) => name),
    searched: (await search("disk", { in: "build.log" })).places[0].path,
    used: (await refs("disk", { in: "build.log" })).lineCount > 0,
    lines: (await read(["build.log:1", "none.log"])).errors.length,
    missing: (await symbol(["greet_nobody"])).missing,
    isUserError: await show("00000000").catch((error) => error instanceof UserError),
  }),
);
