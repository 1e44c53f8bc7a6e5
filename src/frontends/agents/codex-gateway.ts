// Points Codex's own provider at the gateway, so that its sign-in and its list of conversations stay as they are.
// The changed line keeps what it replaced in a comment, which is all that removal needs.
import { existsSync, readFileSync } from "node:fs";
import { orNothing, UserError } from "../../system/errors.ts";
import { parseToml } from "./setup/toml.ts";
import type { GatewayRoute } from "./types.ts";

interface Config {
  model_provider?: string;
  openai_base_url?: string;
  model_providers?: Record<string, { base_url?: string } | undefined>;
}

const ADDED = /^openai_base_url *= *"[^"\n]*" +# tc gateway *(?:\n|$)/gm;
const REPLACED = /"[^"\n]*" +# tc gateway, in place of (?=["'])/g;
const BASE_URL = /(?<=base_url["']?[ \t]*=[ \t]*)["']/g;
const OPENAI = "https://api.openai.com/v1";
const CHATGPT = "https://chatgpt.com/backend-api/codex";

const remove = (text: string): string => text.replace(ADDED, "").replace(REPLACED, "");

/** The provider in use, and the address that the user has given it. */
function providerIn(text: string): { name: string; url?: string } {
  const { model_provider: name = "openai", openai_base_url, model_providers } = parseToml(text) as Config;
  return { name, url: name === "openai" ? openai_base_url : model_providers?.[name]?.base_url };
}

function urlIn(text: string): string | undefined {
  return orNothing(() => providerIn(text).url);
}

function add(current: string, link: string): string {
  const text = remove(current);
  const { name, url } = providerIn(text);
  if (urlIn(current) === link) return current;
  if (name === "openai" && url === undefined) return `openai_base_url = "${link}" # tc gateway\n${text}`;
  const insertion = `"${link}" # tc gateway, in place of `;
  const tries = Array.from(
    text.matchAll(BASE_URL),
    ({ index }) => text.slice(0, index) + insertion + text.slice(index),
  );
  const changed = tries.find((it) => urlIn(it) === link);
  if (!changed) throw new UserError(`the provider "${name}" needs a base_url on a line of its own`);
  return changed;
}

/** How Codex takes the gateway in its settings `file`. */
export function codexGateway(file: string): GatewayRoute {
  return {
    part: (link) => ({ kind: "rewrite", name: "gateway's address", file, add: (text) => add(text, link()), remove }),
    upstreams() {
      const own = existsSync(file) ? urlIn(remove(readFileSync(file, "utf8").trimStart())) : undefined;
      return own
        ? [{ url: own }]
        : [
            { url: OPENAI, when: "with an API key" },
            { url: CHATGPT, when: "with a ChatGPT sign-in" },
          ];
    },
  };
}
