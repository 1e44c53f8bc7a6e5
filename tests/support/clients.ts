// Drives the real agent clients, offline, in a `sandbox()` and against the model or gateway at `url`.
// .ci/install-clients.sh installs them. Each driver resolves to { status, stdout, stderr }.
import { describe } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { spawnOffline } from "./offline.ts";

const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const MODULES = join(process.env.TC_TEST_CLIENTS ?? join(CACHE, "tokcut-test", "clients"), "node_modules");
const PLATFORM = `${process.platform}-${process.arch}`;
const KEY = "dummy-key";

/** `describe` for tests that need the clients. Give each test `CLIENT_TIMEOUT`. */
export const describeWithClients = describe.if(process.env.TC_TEST_ALL === "1");
export const CLIENT_TIMEOUT = 180_000;

function start(box, [program, ...args], { url, env, stdin, runtime = [] }) {
  const path = join(MODULES, program);
  if (!existsSync(path)) throw new Error(`${path} is missing: run .ci/install-clients.sh`);
  const environment = { ...box.env, SHELL: "/bin/bash", ...env };
  return spawnOffline([...runtime, path, ...args], { url, cwd: box.cwd, env: environment, stdin });
}

async function outcome(child, stdout = child.stdout.text()) {
  const [status, out, stderr] = await Promise.all([child.exited, stdout, child.stderr.text()]);
  return { status, stdout: out, stderr };
}

const switchedOn = (...names) => Object.fromEntries(names.map((name) => [name, "1"]));

/** Adds top-level keys to a JSON file in the sandbox. */
export function mergeJson(box, path, keys) {
  const old = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  box.write(path, JSON.stringify({ ...old, ...keys }, null, 2));
}

/** Claude Code. Each of `prompts`, such as `/compact`, is sent once the one before it is answered. */
export function claude(box, { url, prompts = ["go"], args = [], env = {} }) {
  const flags = ["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"];
  const quiet = ["DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING"];
  const child = start(box, [`@anthropic-ai/claude-code-${PLATFORM}/claude`, ...flags, ...args], {
    url,
    stdin: "pipe",
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      ...switchedOn("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", ...quiet),
      ...env,
    },
  });

  async function converse() {
    let printed = "";
    let sent = 0;
    const sendNext = () => {
      const content = prompts[sent++];
      if (content === undefined) return child.stdin.end();
      child.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
      child.stdin.flush();
    };
    sendNext();
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      printed += text;
      const answered = printed.split('"type":"result"').length - 1;
      if (answered >= sent && sent <= prompts.length) sendNext();
    }
    return printed;
  }
  return outcome(child, converse());
}

/**
 * Codex. An unknown `model` gets direct tools; `model: null` is the default one, in code mode.
 * With `provider: false` the model provider is left to the sandbox's config.toml.
 */
export function codex(box, { url, model = "scripted", provider = true, prompt = "go", args = [], env = {} }) {
  const scripted = `{name="scripted",base_url="${url}/v1",wire_api="responses",env_key="OPENAI_API_KEY"}`;
  const settings = [
    ...(provider ? ['model_provider="scripted"', `model_providers.scripted=${scripted}`] : []),
    ...(model ? [`model="${model}"`] : []),
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
  ];
  // The flag stands in for the user's trusting of the hooks, which has no headless form.
  const flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust", "-s", "workspace-write"];
  const argv = [".bin/codex", "exec", ...flags, ...settings.flatMap((setting) => ["-c", setting]), ...args, prompt];
  return outcome(start(box, argv, { url, env: { OPENAI_API_KEY: KEY, ...env } }));
}

/** Gemini CLI. */
export function gemini(box, { url, prompt = "go", args = ["--yolo"], env = {} }) {
  mergeJson(box, join(box.home, ".gemini", "settings.json"), {
    security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    general: { enableAutoUpdate: false },
  });
  const argv = [".bin/gemini", "-m", "gemini-2.5-pro", ...args, "-p", prompt];
  return outcome(start(box, argv, { url, env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, ...env } }));
}

/** opencode, or its fork Kilo. */
function opencodeNamed(name, program, box, { url, prompt = "go", args = [], env = {} }) {
  const models = { m: { tool_call: true, limit: { context: 200_000, output: 8000 } } };
  const options = { baseURL: `${url}/v1`, apiKey: KEY };
  mergeJson(box, join(box.home, ".config", name, `${name}.json`), {
    model: "scripted/m",
    provider: { scripted: { npm: "@ai-sdk/openai-compatible", options, models } },
  });
  const features = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
  const off = switchedOn(...features.map((feature) => `${name.toUpperCase()}_DISABLE_${feature}`));
  const quiet = { ...off, npm_config_offline: "true", KILO_TELEMETRY_LEVEL: "off" };
  return outcome(start(box, [program, "run", ...args, prompt], { url, env: { ...quiet, ...env } }));
}

export const opencode = (box, options) => opencodeNamed("opencode", `opencode-${PLATFORM}/bin/opencode`, box, options);
export const kilo = (box, options) => opencodeNamed("kilo", `@kilocode/cli-${PLATFORM}/bin/kilo`, box, options);

/** GitHub Copilot CLI. */
export function copilot(box, { url, prompt = "go", args = ["--allow-all"], env = {} }) {
  const provider = { COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_PROVIDER_API_KEY: KEY, COPILOT_MODEL: "scripted" };
  const argv = [`@github/copilot-${PLATFORM}/copilot`, "--no-auto-update", ...args, "-p", prompt];
  return outcome(start(box, argv, { url, env: { ...provider, COPILOT_OFFLINE: "true", ...env } }));
}

/** Cline's CLI. It goes on until the model calls `submit_and_exit`. */
export async function cline(box, { url, prompt = "go on", args = [], env = {} }) {
  const run = (...argv) => outcome(start(box, [`@cline/cli-${PLATFORM}/bin/cline`, ...argv], { url, env }));
  await run("auth", "openai-compatible", "--apikey", KEY, "--modelid", "scripted", "--baseurl", `${url}/v1`);
  // Cline compacts only where it knows the model's size.
  const path = join(box.home, ".cline", "data", "settings", "providers.json");
  const saved = JSON.parse(readFileSync(path, "utf8"));
  saved.providers["openai-compatible"].settings.contextWindow = 200_000;
  box.write(path, JSON.stringify(saved));
  return run(...args, prompt);
}

/** pi. It needs Node.js 22 or Bun. */
export function pi(box, { url, prompts = ["go"], args = [], env = {} }) {
  const models = [{ id: "scripted", contextWindow: 200_000 }];
  const scripted = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: KEY, models };
  mergeJson(box, join(box.home, ".pi", "agent", "models.json"), { providers: { scripted } });
  const argv = ["@earendil-works/pi-coding-agent/dist/bundle/cli.js", "--model", "scripted/scripted", ...args];
  const options = { url, runtime: [process.execPath], env: { ...switchedOn("PI_OFFLINE"), ...env } };
  return outcome(start(box, [...argv, "-p", ...prompts], options));
}

/** Hermes. */
export function hermes(box, { url, prompt = "go", args = [], env = {} }) {
  const model = `model: {provider: custom, default: scripted, base_url: "${url}/v1", api_key: ${KEY}, context_length: 200000}`;
  const config = `${model}\nsecurity: {tirith_enabled: false}\n`;
  box.write(join(box.home, ".hermes", "config.yaml"), config, { flag: "a" });
  return outcome(start(box, ["../hermes-agent/bin/hermes", "chat", "-Q", ...args, "-q", prompt], { url, env }));
}

/** Mistral Vibe. */
export function vibe(box, { url, prompt = "go", args = ["--auto-approve"], env = {} }) {
  const settings = {
    VIBE_ACTIVE_MODEL: "scripted",
    VIBE_PROVIDERS: JSON.stringify([{ name: "scripted", api_base: `${url}/v1`, api_key_env_var: "MISTRAL_API_KEY" }]),
    VIBE_MODELS: JSON.stringify([{ name: "scripted", provider: "scripted", alias: "scripted" }]),
    VIBE_ENABLE_TELEMETRY: "false",
    VIBE_ENABLE_UPDATE_CHECKS: "false",
  };
  const argv = ["../mistral-vibe/bin/vibe", ...args, "-p", prompt];
  return outcome(start(box, argv, { url, env: { MISTRAL_API_KEY: KEY, ...settings, ...env } }));
}
