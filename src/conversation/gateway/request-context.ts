// What the rest of a request says about its new results.
import { isAbsolute } from "node:path";
import { retrievalFrom } from "../../compress/index.ts";
import type { CompressOptions } from "../../compress/types.ts";
import { type Body, parsed } from "../body.ts";
import { type Origin, originOf } from "../origin.ts";
import type { Turn } from "../protocols.ts";
import { guessedQuery } from "../tool-results/digest-of.ts";

export interface RequestContext {
  /** By call id. */
  origins: Map<string, Origin | undefined>;
  options: CompressOptions;
}

const LONGEST_MODEL = 100;
/** How Codex and Claude Code tell their models where they work. */
const FOLDER = /(?:<cwd>|[Ww]orking directory: )((?:[^"\\<]|\\[^n]){1,1000})/;

function folderOf({ source }: Body): string | undefined {
  const folder = parsed(`"${Buffer.from(FOLDER.exec(source)?.[1] ?? "", "latin1")}"`);
  return typeof folder === "string" && isAbsolute(folder) ? folder : undefined;
}

export function requestContextOf(
  body: Body,
  turns: readonly Turn[],
  model: string,
  retrieval?: string,
): RequestContext {
  const origins: RequestContext["origins"] = new Map();
  let lastScript: Origin | undefined;
  for (const { id, name, input } of turns.flatMap(({ calls = [] }) => calls)) {
    const origin = originOf(name, body.decode(input), lastScript);
    if (origin?.script) lastScript = origin;
    origins.set(id, origin);
  }
  const hasShell = origins.values().some((origin) => origin?.isShell);
  const said = turns.flatMap(({ isReply, content }) => (isReply ? body.textsOf(content) : [])).at(-1);
  return {
    origins,
    // There is no `session`: a history that referred to itself would break wherever the client trims it.
    options: {
      ...guessedQuery(body.decode(said) as string | undefined),
      via: "gateway",
      readerModel: model.slice(0, LONGEST_MODEL) || undefined,
      cwd: folderOf(body),
      retrieval: retrievalFrom(retrieval),
      // An agent that cannot get a line back has none hidden from it.
      lossless: hasShell || retrieval ? undefined : true,
    },
  };
}
