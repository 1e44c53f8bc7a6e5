// Lets a plugin replace a digest's body. `decide` then treats it as any other digest.
import { warn } from "../config/files.ts";
import { inUtf8 } from "../digest/encoding.ts";
import { FOOTER_CHARS } from "../digest/render/markers.ts";
import { DEFAULT_BUDGET, type Digest, type Reason } from "../digest/types.ts";
import { estimateTokens } from "../kernel/index.ts";
import { cleanText } from "../kernel/scanner.ts";
import type { Plan } from "./plan.ts";
import { appliesTo, askPlugin } from "./plugins/index.ts";
import { loadPlugins } from "./plugins/spec.ts";
import type { PluginUse } from "./types.ts";

/** Other reasons mean that the output must pass unchanged, whoever could shorten it. */
const OPEN_TO_PLUGINS: readonly Reason[] = ["digested", "cleaned", "little-saving"];
/** The footer is not written yet, so leave room for a long one. */
const LONG_FOOTER_TOKENS = 60;

function replaced(digest: Digest, body: string, format: string): Digest {
  const signal = [...digest.failures.map(({ name }) => name), ...digest.summary];
  const fidelity = { kept: signal.filter((text) => body.includes(text.trim())).length, found: signal.length };
  return {
    ...digest,
    body,
    format,
    fidelity,
    hidesText: true,
    gaps: [],
    printed: undefined,
    tokensAfter: estimateTokens(body),
  };
}

/** The digest to use, and what became of the first plugin that applies. */
export async function byPlugin(
  digest: Digest,
  original: Uint8Array,
  { options, settings, digest: { formats } }: Plan,
  exitCode = options.exitCode,
): Promise<{ digest: Digest; plugin?: PluginUse }> {
  if (options.lossless || !OPEN_TO_PLUGINS.includes(digest.reason)) return { digest };
  const { command, query, budget = DEFAULT_BUDGET, stage = "edit", cwd = process.cwd(), maxChars = Infinity } = options;
  const content = cleanText(inUtf8(original));
  const request = { content, command, exit_code: exitCode, query, budget, stage, cwd };
  const plugin = loadPlugins(settings.pluginFiles).find(
    (plugin) =>
      formats?.[plugin.name]?.enabled !== false && (plugin.name === options.tool || appliesTo(plugin, request)),
  );
  if (!plugin) return { digest };

  const { name } = plugin;
  const answer = await askPlugin(plugin, { ...request, budget: formats?.[name]?.budget ?? budget });
  if ("why" in answer) warn(`plugin ${name} was not used: ${answer.why}`);
  if (answer.outcome !== "ok") return { digest, plugin: { name, outcome: answer.outcome } };
  const result = replaced(digest, answer.content, name);
  const fits =
    result.tokensAfter + LONG_FOOTER_TOKENS < digest.tokensBefore &&
    Buffer.byteLength(answer.content) + FOOTER_CHARS < original.length &&
    answer.content.length + FOOTER_CHARS <= maxChars;
  return fits
    ? { digest: result, plugin: { name, outcome: "used" } }
    : { digest, plugin: { name, outcome: "too-large" } };
}
