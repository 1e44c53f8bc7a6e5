import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { withTc } from "tokcut/ai";
import { execute, input, nextCall, TOOLS, trimmed } from "./common.mjs";

const textOf = ({ value, type }) => (typeof value === "string" ? value : JSON.stringify(value ?? type));
const resultsIn = (messages) =>
  messages
    .flatMap(({ role, content }) => (role === "tool" ? content : []))
    .flatMap(({ output }) => (output ? textOf(output) : []));

export function mock(calls) {
  const model = new MockLanguageModelV4({
    async doGenerate({ prompt }) {
      const call = nextCall(calls, resultsIn(prompt), model.doGenerateCalls.length - 1);
      const part = call
        ? { type: "tool-call", toolCallId: call.id, toolName: call.name, input: JSON.stringify(call.args) }
        : { type: "text", text: "done" };
      const usage = { inputTokens: {}, outputTokens: {} };
      return { content: [part], finishReason: { unified: call ? "tool-calls" : "stop" }, usage, warnings: [] };
    },
  });
  const define = (name) =>
    tool({ inputSchema: input, needsApproval: name === "deploy", execute: (args) => execute(name, args) });
  const tools = Object.fromEntries(TOOLS.map((name) => [name, define(name)]));
  return { model, tools, requests: () => model.doGenerateCalls.map(({ prompt }) => resultsIn(prompt)) };
}

export async function converse(calls, { tc, approves, trims }) {
  const { model, tools, requests } = mock(calls);
  const prepareStep = ({ messages }) => (trims ? { messages: trimmed(messages, ({ role }) => role === "tool") } : {});
  const [messages, asked] = [[{ role: "user", content: "go" }], []];
  for (;;) {
    const settings = { model, tools, messages, prepareStep, stopWhen: stepCountIs(20) };
    const result = await generateText(tc ? withTc(settings) : settings);
    messages.push(...result.responseMessages);
    const request = result.content.findLast(({ type }) => type === "tool-approval-request");
    if (!request) return { requests: requests(), asked, kept: resultsIn(messages) };
    asked.push(request.toolCall.toolName);
    const answer = { type: "tool-approval-response", approvalId: request.approvalId, approved: approves.shift() };
    messages.push({ role: "tool", content: [answer] });
  }
}
