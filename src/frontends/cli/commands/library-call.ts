import { Command } from "clipanion";
import { messageOf, UserError } from "../../../system/errors.ts";
import { compress, outline, read, refs, search, show, symbol } from "../../library/index.ts";
import type { Call, Reply } from "../../library/types.ts";
import { emit, readAll, STDIN } from "../io.ts";

async function answer(message: Buffer): Promise<unknown> {
  const callEnd = message.indexOf("\n") + 1;
  const call: Call = JSON.parse(message.toString("utf8", 0, callEnd));
  switch (call.name) {
    case "compress":
      return compress(message.subarray(callEnd), call.options);
    case "history":
      return (await import("../../library/history.ts")).digestHistory(call.results, call.options);
    case "claudeSetup":
      return (await import("../../library/claude-code.ts")).claudeSetup();
    case "claudeHook":
      return (await (await import("../../agents/index.ts")).answerHook("claude", call.event)) ?? null;
    case "show":
      return show(call.id, call.options);
    case "search":
      return search(call.query, call.options);
    case "refs":
      return refs(call.query, call.options);
    case "symbol":
      return symbol(call.names, call.options);
    case "read":
      return read(call.files, call.options);
    case "outline":
      return outline(call.path, call.options);
  }
}

/** The other end of src/frontends/library/executable.ts. It has no `usage`, so help and completions leave it out. */
class LibraryCallCommand extends Command {
  static override paths = [["library-call"]];

  async execute(): Promise<void> {
    const reply: Reply = await answer(readAll(STDIN)).then(
      (result) => ({ result }),
      (error) => ({ error: messageOf(error), isUserError: error instanceof UserError }),
    );
    emit(JSON.stringify(reply));
  }
}

export default [LibraryCallCommand];
