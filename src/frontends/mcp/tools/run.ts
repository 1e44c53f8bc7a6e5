import { resolve } from "node:path";
import * as z from "zod";
import { runAllowed } from "../../../commands/run/allowed.ts";
import type { Call } from "../call.ts";
import { capped, failure, retrievalBy, tool } from "../tool.ts";

const PROGRESS_EVERY_MS = 1000;

export const runTool = tool({
  description: "Run an allowed program, with no shell. Returns a digest of its output.",
  input: { argv: z.array(z.string()).min(1), cwd: z.string().optional(), query: z.string().optional() },
  acts: true,
  async call({ argv, cwd: folder, query }, { workspace, activity, signal, progress }: Call) {
    const cwd = resolve(workspace.cwd, workspace.locate(folder));
    let bytes = 0;
    const onOutput = (chunk: Uint8Array): void => {
      bytes += chunk.length;
    };
    const ticker = setInterval(() => progress(`running; ${bytes} bytes of output`), PROGRESS_EVERY_MS);
    try {
      const options = { cwd, query, signal, onOutput, via: "mcp", retrieval: retrievalBy("show") };
      const { content, ending, killed, ...report } = await runAllowed(argv, options);
      activity.add(report);
      const text = `${capped(content)}${!content || content.endsWith("\n") ? "" : "\n"}[${ending}]\n`;
      // A failing test run is an answer. Hosts cut errors shorter than answers.
      return killed ? failure(text) : { content: [{ type: "text", text }] };
    } finally {
      clearInterval(ticker);
    }
  },
});
