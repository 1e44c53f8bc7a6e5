// Must pass the type checker, with the SDKs' own inference intact.
import { query } from "@anthropic-ai/claude-agent-sdk";
import { Agent, run } from "@openai/agents";
import { generateText, streamText, ToolLoopAgent, tool } from "ai";
import { createAgent } from "langchain";
import { withTc } from "tokcut/ai";
import { withTc as withTcForClaude } from "tokcut/claude-agent-sdk";
import { tcMiddleware } from "tokcut/langchain";
import { withTc as withTcForOpenAi } from "tokcut/openai-agents";
import * as z from "zod";

const tools = { count: tool({ inputSchema: z.object({ of: z.string() }), execute: async ({ of }) => of.length }) };
const result = await generateText(withTc({ model: "m", tools, prompt: "go", toolChoice: "auto" }, { budget: 500 }));
export const count: number = result.staticToolResults[0].output;
streamText(
  withTc({ model: "m", messages: [{ role: "user", content: "go" }], onError: ({ error }) => console.error(error) }),
);
new ToolLoopAgent(withTc({ model: "m", tools, activeTools: ["count"] }));
// @ts-expect-error
withTc({ model: "m" }, { stage: "nap" });

await createAgent({ model: "m", tools: [], middleware: [tcMiddleware()] }).invoke({ messages: ["go"] });

const agent = new Agent({ name: "a", outputType: z.object({ ok: z.boolean() }) });
export const ok: boolean | undefined = (await run(agent, "go", withTcForOpenAi(agent))).finalOutput?.ok;

query({ prompt: "go", options: withTcForClaude({ permissionMode: "default" }) });
