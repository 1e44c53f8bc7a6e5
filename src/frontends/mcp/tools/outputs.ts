import * as z from "zod";
import { compress } from "../../../compress/index.ts";
import { STAGES } from "../../../digest/types.ts";
import { describeOutputs, NOT_STORED, nothingFound, shortfallsOf } from "../../../store/describe.ts";
import { recall } from "../../../store/index.ts";
import type { Call } from "../call.ts";
import { retrievalBy, textResult, tool } from "../tool.ts";

const text = z.string().optional();

export const compressTool = tool({
  description: "Digest output: every failure stays, and show returns the rest.",
  input: {
    content: z.string(),
    command: text.describe("that printed it"),
    exit_code: z.int().optional(),
    query: text.describe("what you look for"),
    tool: text.describe("format, if known"),
    budget: z.int().min(1).optional().describe("tokens"),
    stage: z.enum(STAGES).optional(),
    session: text.describe("refer to text already sent; use a new id after compaction"),
    passthrough: z.boolean().optional(),
  },
  async call({ content: output, exit_code: exitCode, passthrough: raw, ...given }, { workspace, activity }: Call) {
    const options = { ...given, exitCode, raw, cwd: workspace.cwd, via: "mcp", retrieval: retrievalBy("show") };
    const { content, ...report } = await compress(output, options);
    activity.add(report);
    // Some hosts show structured content in place of the text, so the report goes where no model sees it.
    return { ...textResult(content), _meta: { "tokcut/report": report } };
  },
});

export const recallTool = tool({
  description: "Search this project's earlier digested outputs.",
  input: { words: z.string() },
  async call({ words }, { workspace: { cwd } }: Call) {
    const found = await recall(words, { cwd });
    const remarks = [...(found.outputs.length ? [] : [nothingFound(found), NOT_STORED]), ...shortfallsOf(found)];
    return describeOutputs(found.outputs) + remarks.map((remark) => `[${remark}]\n`).join("");
  },
});
