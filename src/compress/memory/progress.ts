// What became of the last run's failures. A test is said to pass only if a line of this run says so.
import { digest as digestOf } from "../../digest/index.ts";
import type { Progress } from "../../digest/references.ts";
import type { Digest, Failure } from "../../digest/types.ts";
import type { LastRun } from "./last-run.ts";
import type { View } from "./view.ts";

const LINE_OF_PLACE = /(?<=\.\w{1,8}(?::|\(|", line |:line ))\d+(?:[:,]\d+)?|^\s*\d+(?::\d+)?/g;
const TESTS_BY_OUTCOME =
  /\b(\d+) (?:tests? )?(?:x?pass|x?fail|skip|ignored)|\b(?:pass(?:ed)?|fail(?:ed)?|skipped):? +(\d+)/gi;
const PASSED_COUNT = /\b(\d+) (?:tests? )?pass|\bpass(?:ed)?:? +(\d+)/gi;
const FAILED_COUNT = /\b(\d+) (?:fail|error)|\b(?:fail(?:ed|ures)?|errors)[:=]? *(\d+)/gi;
const TESTS_IN_ALL = /(?:\bRan |Tests run: )(\d+)|\b(\d+) (?:examples?|runs?|tests?),/g;
const STOPPED_EARLY =
  /\bpanic:|fatal|segmentation|abort|interrupt|stopping after|\bbail|timed? ?out|killed|out of memory|(?:build|setup) failed|could not compile|compilation (?:error|fail)|during collection|failed to (?:run|load)|no tests|too many errors|\bsyntax ?error/i;
/** A host's own mark where it cut the output. */
const WAS_CUT = /\d (?:\w+ ){1,2}truncated|output (?:was )?truncated/i;
const CUTS_OUTPUT = /\|\s*(?:head|tail|[ef]?grep|rg|sed|awk|cut)\b/;
/** From here up, an exit status means a time limit, a missing program or a signal. */
const KILLED = 124;
const LONGEST_RESULT = 600;
/** More than this would fill the session's log. */
const MOST_FAILURES = 1000;

/** How runners mark one test's result, before its name or after it. The rest of the line identifies the test. */
const RESULTS = {
  failed:
    /^(?:[✕✖✗✘×]|not ok|\(fail\)|--- FAIL:|\[ +FAILED +\]|FAIL(?:ED)?|Failed|\d+\)) +(.+)|^(.+?) +(?:\.{3} )?(?:FAIL(?:ED)?|ERROR)$/,
  passed: /^(?:[✓✔√]|ok|\(pass\)|--- PASS:|\[ +OK +\]|PASS(?:ED)?|Passed) +(.+)|^(.+?) +(?:\.{3} )?(?:ok|PASSED)$/,
  skipped:
    /^(?:○ skipped|[↓﹣]|\((?:skip|todo)\)|--- SKIP:|\[ +SKIPPED +\]|SKIP(?:PED)?|Skipped) +(.+)|^(.+?) +(?:\.{3} )?(?:SKIPPED|XFAIL|ignored|skipped)\b.*$/,
};
/** A worker's name and the share of tests done, which differ from run to run. */
const RUN_PROGRESS = /^\[gw\d+\] |\[ *\d+%\]/g;

const countIn = (text: string, pattern: RegExp): number =>
  text.matchAll(pattern).reduce((sum, [, before, after]) => sum + Number(before ?? after), 0);

/** The tool's count of passing tests, if just one line of its summary has one. Others may count files, or packages. */
function passedCount(summary: readonly string[]): number {
  const [count, ...others] = summary.map((line) => countIn(line, PASSED_COUNT)).filter(Boolean);
  return others.length ? Number.NaN : count;
}

function testsRun(summary: readonly string[]): number | undefined {
  const text = summary.join("\n");
  return countIn(text, TESTS_BY_OUTCOME) || countIn(text, TESTS_IN_ALL) || undefined;
}

/** Whether each of the digest's failures is one of the tool's, so that counts of them can be stated. */
function isCountable({ failures, summary }: Digest): boolean {
  if (new Set(failures.map(({ name, place }) => `${name} ${place}`)).size < failures.length) return false;
  // A tool may count files on one line and tests on another, or the tests of each package on a line of its own.
  const counts = summary.map((line) => countIn(line, FAILED_COUNT));
  const total = counts.reduce((sum, count) => sum + count, 0);
  return !total || [total, ...counts].includes(failures.length);
}

/** Whether the run came to its own end, so that a failure which it does not name did not happen. */
function ranToItsEnd({ digest, text, options: { exitCode = 0, command = "" } }: View): boolean {
  const { summary, failures } = digest;
  if (!text || !summary.length || exitCode < 0 || exitCode >= KILLED || CUTS_OUTPUT.test(command)) return false;
  if (exitCode && !failures.length) return false;
  // A count of tests is checked against the last run's. Without one, any hint of an early end has to do.
  const hints = testsRun(summary) === undefined ? (digest.body ?? text) : summary.join("\n");
  return !STOPPED_EARLY.test(hints) && !WAS_CUT.test(text);
}

/** How many lines give each test this result. */
function testsWith(result: RegExp, lines: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) {
    const match = line.length <= LONGEST_RESULT && result.exec(line.replace(RUN_PROGRESS, "").trim());
    const test = match && (match[1] ?? match[2]);
    if (test) counts.set(test, (counts.get(test) ?? 0) + 1);
  }
  return counts;
}

const wordsOf = (name: string): string => ` ${name.match(/[\w\u00c0-\u1fff\u3040-\uffff]+/g)?.join(" ")}`;
const lastWordOf = (name: string): string => wordsOf(name).split(" ").at(-1) ?? "";

/** For each failure, the tests of the result lines that name it. Either may have more of the file and suite. */
function testsOf(failures: readonly Failure[], lines: readonly string[]): Map<Failure, string[]> {
  const byLastWord = Map.groupBy(testsWith(RESULTS.failed, lines).keys(), lastWordOf);
  const testsNamed = (name: string): string[] =>
    (byLastWord.get(lastWordOf(name)) ?? []).filter(
      (test) => wordsOf(test).endsWith(wordsOf(name)) || wordsOf(name).endsWith(wordsOf(test)),
    );
  return new Map(failures.map((failure) => [failure, testsNamed(failure.name)]));
}

/**
 * The failures whose result line is there again with this result. Tests in two files may share a name, so the lines
 * with that name and result must have grown by as many as there were such failures.
 */
function thatNowHave(
  result: RegExp,
  tests: Map<Failure, string[]>,
  [before, now]: (readonly string[])[],
): Set<Failure> {
  const [had, has] = [testsWith(result, before), testsWith(result, now)];
  const failing = Map.groupBy([...tests.values()].flat(), (test) => test);
  const hasResult = (test: string): boolean =>
    (has.get(test) ?? 0) - (had.get(test) ?? 0) >= (failing.get(test)?.length ?? 1);
  return new Set([...tests].flatMap(([failure, its]) => (its.length && its.every(hasResult) ? [failure] : [])));
}

const isTest = ({ name, place }: Failure): boolean => !place || !name.includes(place);

/** Hashes of the failures' names. A diagnostic's has no line number, which moves when lines are added above it. */
export function namesOf({ untimed, hash }: View, failures: readonly Failure[]): number[] {
  if (!failures.length || failures.length > MOST_FAILURES) return [];
  return untimed(failures.map(({ name }) => name)).map((name) => hash(name.replace(LINE_OF_PLACE, "")));
}

/** Nothing, unless some failures are gone and both runs can be compared. */
export function progressSince(view: View, { entry, text, untimedLines }: LastRun): Progress | undefined {
  const { failures, summary, format } = view.digest;
  const [names, oldNames] = [namesOf(view, failures), entry.failureNames ?? []];
  const [isNamed, wasNamed] = [new Set(names), new Set(oldNames)];
  if (wasNamed.isSubsetOf(isNamed) || names.length < failures.length) return undefined;
  if (entry.format !== format || !ranToItsEnd(view)) return undefined;
  const last = digestOf(Buffer.from(text), { ...view.options, exitCode: undefined });
  // Masking may have changed what the stored copy says.
  if (namesOf(view, last.failures).join() !== oldNames.join()) return undefined;
  const ranBefore = testsRun(last.summary);
  if (ranBefore !== undefined && (testsRun(summary) ?? 0) < ranBefore) return undefined;

  // Beside tests, a failure that has only a place is usually one of their messages, as in `go test -v`.
  const isCompared = last.failures.some(isTest) ? isTest : (): boolean => true;
  const gone = last.failures.filter((failure, index) => isCompared(failure) && !isNamed.has(oldNames[index]));
  const remaining = failures.filter((failure, index) => isCompared(failure) && wasNamed.has(names[index]));
  const added = failures.filter(isCompared).length - remaining.length;
  // With no count to go by, a new failure may have kept the old ones from being reached.
  if (!gone.length || (ranBefore === undefined && !isNamed.isSubsetOf(wasNamed))) return undefined;

  const runs = [untimedLines, view.untimedLines()];
  const tests = testsOf(last.failures, runs[0]);
  const [passed, wereSkipped] = [RESULTS.passed, RESULTS.skipped].map((result) => thatNowHave(result, tests, runs));
  const outcomeOf = (failure: Failure): "passing" | "skipped" | "unreported" =>
    passed.has(failure) ? "passing" : wereSkipped.has(failure) ? "skipped" : "unreported";
  const { passing = [], skipped = [], unreported = [] } = Object.groupBy(gone, outcomeOf);
  const morePassing = passedCount(summary) - passedCount(last.summary) || 0;
  return {
    passing,
    skipped,
    unreported,
    morePassing,
    remaining,
    added,
    isCountable: failures.every(isCompared) && isCountable(view.digest),
  };
}
