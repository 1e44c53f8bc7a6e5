// The steps from a page to a digest, in order.

import { estimateTokens } from "../kernel/index.ts";
import { rateItems } from "./ceiling.ts";
import { type JobLog, readJobLog, reportOf } from "./ci/index.ts";
import { markSteps, weighSteps } from "./ci/weigh.ts";
import { emphasise } from "./emphasis.ts";
import { filterMessage, keepHeadAndTail } from "./filter-effects.ts";
import { type Fit, fit } from "./fit.ts";
import { foldFindings } from "./fold-findings.ts";
import { foldUnknownRows } from "./fold-lines.ts";
import { markRows } from "./mark.ts";
import { matchRows } from "./match.ts";
import type { Page } from "./page.ts";
import { type Recognition, recognise } from "./recognise.ts";
import { FOOTER_TOKENS, render } from "./render.ts";
import { explanationOf, failuresOf, fidelityOf, mainFormat, signalRows, summaryOf } from "./report.ts";
import { carriedPage } from "./shapes/data/events.ts";
import { SHAPES } from "./shapes/index.ts";
import { rateLooseTraces } from "./shapes/reports/stack-trace.ts";
import {
  blameLogsOfFailedTests,
  excuseErrorsOfPassingTests,
  listPasses,
  markSuiteTitles,
} from "./shapes/reports/test-report.ts";
import { Role, Sheet, Worth } from "./sheet.ts";
import type { Digest, DigestOptions, Reason } from "./types.ts";
import { isLoneTrace } from "./untouched.ts";

const SMALL_TOKENS = 300;
const LEAST_SAVING = 0.15;

function markedSheet(page: Page, options: DigestOptions, recognition: Recognition): Sheet {
  const formats = [...recognition.filters, ...recognition.builtIns];
  const sheet = new Sheet(page, options, formats.map(({ name }) => options.formats?.[name]?.budget).find(Boolean));
  sheet.formats = formats;
  for (const shape of SHAPES) if (options.formats?.[shape.name]?.enabled !== false) shape.mark(sheet);
  if (options.lossless) return sheet;
  rateItems(sheet);
  markRows(sheet, matchRows(sheet, recognition));
  return sheet;
}

function rateLossless(sheet: Sheet): void {
  const { texts, roles } = sheet;
  for (let row = 0; row < sheet.size; row++) {
    const isRepeat = roles[row] !== Role.Structured && texts[row] === texts[row - 1];
    sheet.rate(row, isRepeat ? Worth.Repeat : Worth.Listed, "repeats of the line above");
  }
}

function rateByNeed(sheet: Sheet, log?: JobLog): void {
  if (log) markSteps(sheet, log);
  if (sheet.roles.includes(Role.Pass)) markSuiteTitles(sheet);
  excuseErrorsOfPassingTests(sheet);
  blameLogsOfFailedTests(sheet);
  foldFindings(sheet);
  rateLooseTraces(sheet);
  foldUnknownRows(sheet);
  emphasise(sheet);
  if (log) weighSteps(sheet, log);
  keepHeadAndTail(sheet);
  if (sheet.limits.listsPasses) listPasses(sheet);
}

function write(sheet: Sheet): Fit {
  const message = filterMessage(sheet);
  if (message === undefined) return fit(sheet);
  const shown = new Uint8Array(sheet.size);
  const { text, gaps } = render(sheet, shown);
  return { text: `[${message.replace(/\s+/g, " ")}]\n${text}`, gaps, shown };
}

/** The digest of a page that may be changed. Where little would be saved, it has no body. */
export function digestPage(page: Page, options: DigestOptions): Digest {
  const log = readJobLog(page, options);
  const carried = options.lossless || options.formats?.events?.enabled === false ? undefined : carriedPage(page);
  const inner = log?.page ?? carried ?? page;
  const recognition = recognise(inner, log?.options ?? options);
  const sheet = markedSheet(inner, log?.options ?? options, recognition);
  if (options.lossless) rateLossless(sheet);
  else rateByNeed(sheet, log);

  const signals = signalRows(sheet);
  const tokensBefore = Math.round(page.totalTokens);
  const facts = {
    format: mainFormat(sheet),
    lineCount: page.lineCount,
    tokensBefore,
    failures: failuresOf(sheet),
    summary: summaryOf(sheet),
    job: log && reportOf(log),
  };
  const outcome = (shown?: Uint8Array): Pick<Digest, "fidelity" | "explanation"> => ({
    fidelity: fidelityOf(signals, shown),
    explanation: options.explain ? explanationOf(sheet, shown) : undefined,
  });
  const unchanged = (reason: Reason): Digest => ({
    ...facts,
    ...outcome(),
    reason,
    hidesText: false,
    tokensAfter: tokensBefore,
    gaps: [],
  });

  const mayPass = !options.trial && page.isComplete && page.bytes.length <= sheet.limits.maxChars;
  const isFiltered = recognition.filters.some((filter) => filter.name === facts.format);
  if (mayPass && !isFiltered && tokensBefore < Math.min(SMALL_TOKENS, sheet.limits.budget)) return unchanged("small");
  if (mayPass && isLoneTrace(sheet)) return unchanged("stack-trace");
  if (options.lossless && !page.isComplete) return unchanged("little-saving");

  const { text, gaps, printed, shown } = write(sheet);
  const hidesText = gaps.length > 0 || Boolean(log?.hasPrefixes || inner.isCarried);
  const tokensAfter = estimateTokens(text);
  const savesEnough = tokensAfter + (hidesText ? FOOTER_TOKENS : 0) <= tokensBefore * (1 - LEAST_SAVING);
  if (!savesEnough && (mayPass || !hidesText)) return unchanged("little-saving");
  return {
    ...facts,
    ...outcome(shown),
    body: text,
    reason: hidesText ? "digested" : "cleaned",
    hidesText,
    tokensAfter,
    gaps,
    printed,
  };
}
