// Tells the kernel which templates of a large output matter. The rules run on one line of each, and not on every line.
import type { Action, Format } from "../../formats/schema.ts";
import { contentWords } from "../../kernel/index.ts";
import { LiteralSet } from "../../kernel/literals.ts";
import { type Sampling, Verdict } from "../../kernel/scanner.ts";
import { ALARM_WORDS, Alarm, alarmOf } from "../alarms.ts";
import { matchable } from "../lines.ts";
import { firstRules, keywordsIn } from "../mark/match.ts";
import { recognise } from "../recognise.ts";
import { holdsFailedRecord } from "../shapes/data/anomalies.ts";
import { withoutPrefix } from "../split/ci/index.ts";
import type { Provider } from "../split/ci/providers.ts";
import { withoutAnyPrefix } from "../split/prefix-words.ts";
import type { DigestOptions } from "../types.ts";

/** Past this many templates, the rules see only those with a keyword. A CI log's marks say where to look sooner. */
const UNGATED = { output: 20_000, job: 200 };
/** How failures read that have none of the alarm words. */
const OTHER_SIGNS = "___|✕|✖|✗|✘|❌|●|not ok|err!|traceback|segmentation|critical|severe|warn|dead|unhealthy";
const MOST_REMEMBERED_FORMATS = 6;
const MOST_WANTED_WORDS = 64;

const VERDICTS: Record<Action, number> = {
  remove: Verdict.Noise,
  label: Verdict.Noise,
  collapse: Verdict.Ordinary,
  clip: Verdict.Ordinary,
  replace: Verdict.Ordinary,
  context: Verdict.Ordinary,
  pass: Verdict.Pass,
  heading: Verdict.Signal,
  keep: Verdict.Signal,
  summary: Verdict.Signal,
  item: Verdict.Signal,
  warning: Verdict.Signal,
  failure: Verdict.Failure,
};

function verdictOfService(provider: Provider, text: string): number | undefined {
  const { stepFailed, jobFailed, cleanUp, step, stepPassed, jobPassed, jobName, namesStep, goesOn, retries, header } =
    provider;
  if (stepFailed?.test(text) || jobFailed?.test(text) || cleanUp?.test(text)) return Verdict.Ending;
  const marks = [step, stepPassed, jobPassed, jobName, namesStep, goesOn, retries, header?.end];
  return marks.some((mark) => mark?.test(text)) ? Verdict.Mark : undefined;
}

function judgeFor(options: DigestOptions, provider?: Provider): Sampling["judge"] {
  const applied = new Set<Format>();
  let known: Format[] = [];
  return (bytes) => {
    const lines = { bytes, texts: new TextDecoder().decode(bytes).split("\n").slice(0, -1) };
    const texts = lines.texts.map((text) => (provider ? withoutPrefix(text, provider) : withoutAnyPrefix(text)));
    // A format's signature may have been in an earlier window.
    const { filters, builtIns } = recognise(lines, options);
    for (const filter of filters) applied.add(filter);
    known = [...new Set([...builtIns, ...known])].slice(0, Math.max(builtIns.length, MOST_REMEMBERED_FORMATS));
    const keywords = keywordsIn(lines);
    const rules = firstRules(texts, keywords, { filters: [...applied], builtIns: known, segments: [] });
    return Uint8Array.from(texts, (text, row) => {
      const action = rules[row]?.spec.action;
      const verdict = (provider && verdictOfService(provider, text)) ?? (action && VERDICTS[action]);
      if (verdict) return verdict;
      if (provider) return alarmOf(matchable(text), keywords.alarms[row] === 1) === Alarm.Plain ? Verdict.Signal : 0;
      if (holdsFailedRecord(text)) return Verdict.Failure;
      return alarmOf(matchable(text), keywords.alarms[row] === 1) >= Alarm.Failing ? Verdict.Signal : Verdict.Ordinary;
    });
  };
}

/** `isStream`: the output is too large to hold, so it is scanned in windows that stay in the processor's cache. */
export function samplingFor(options: DigestOptions, provider: Provider | undefined, isStream: boolean): Sampling {
  const words = contentWords(options.query ?? "").match(/[\p{L}\d_.-]{3,}/gu);
  const keywords = [...ALARM_WORDS, ...OTHER_SIGNS.split("|"), ...(provider?.keywords ?? [])];
  return {
    judge: judgeFor(options, provider),
    // A user's rule may call any line a failure.
    ungated: options.filters?.length ? 2 ** 31 - 1 : provider && !isStream ? UNGATED.job : UNGATED.output,
    keywords: new LiteralSet(keywords, { ignoreCase: true }),
    openingSign: provider?.openingSign,
    wanted: words ? new LiteralSet(words.slice(0, MOST_WANTED_WORDS), { ignoreCase: true }) : undefined,
    headBytes: provider ? 1 << 10 : 32 << 10,
    room: provider && !isStream ? 12 << 10 : 64 << 10,
    windowBytes: isStream ? 256 << 10 : Number.POSITIVE_INFINITY,
  };
}
