// The words that tell of trouble in output that no rule knows. Every step that looks for such words uses these.

/** A line with a word that starts like one of these is worth a closer look. */
export const ALARM_WORDS: readonly string[] =
  "abort|assert|can't|cannot|conflict|could not|couldn't|crash|denied|erreur|error|exceeded|exception|exit code|exit status|exited with|exiting with|fail|fatal|fehler|invalid|killed|missing|no such|not found|not supported|out of memory|panic|refused|rejected|timed out|timeout|unable|undefined|unexpected|unsupported".split(
    "|",
  );

/** Words of failure that are no part of a name such as `error.js` or `fail-fast`, and that count no zero. */
const FAILING =
  /(?<![\w/.-]|\b(?:0|no|without) )(?:fail(?:ed|ures?|ing|s)?|errors?|fatal|abort(?:ed|ing)|crashed|killed|exit(?:ed|ing) with(?! (?:code |status )?0)|timed out|exception|no such|not found|not supported|denied|refused|cannot|could not|unable to)(?![\w/-]|\.\w|[:=] ?0\b)/i;
/** A test's name may speak of failure too, but not in capitals, by a mark or in its first words. */
const PLAINLY_FAILING =
  /(?<![\w-])(?:FAIL(?:ED|URES?)?|ERRORS?)(?![\w-]|[:=] ?0\b)|^.{0,12}[❌✖✗✘]|^\s*(?:\d+\)|\[-\]) \S|^\W*(?:\w+ ){0,2}(?:[Ff]ail(?:ed|ures?)|Errors?|[Ff]atal|Could not|Cannot|Unable to)\b(?![:=] ?0\b)|\bfailed(?: (?:on|at|with|in|to) |[.:!]?$)|: (?:No such file or directory|Permission denied|not found)$/;

export const Alarm = { None: 0, Word: 1, Failing: 2, Plain: 3 } as const;

/** How surely a line tells of a failure. `hasWord` says whether it has one of the `ALARM_WORDS`. */
export function alarmOf(text: string, hasWord: boolean): number {
  if (!hasWord) return /^.{0,12}[❌✖✗✘]|^\s*(?:\d+\)|\[-\]) \S/.test(text) ? Alarm.Plain : Alarm.None;
  if (PLAINLY_FAILING.test(text)) return Alarm.Plain;
  return FAILING.test(text) ? Alarm.Failing : Alarm.Word;
}

/** Whether a summary says that something failed. */
export function countsFailure(summary: string): boolean {
  return /fail|\berr|\*\*\*/i.test(summary.replace(/\b0 (?:tests? )?\w+|\b\w+[:=]? *0\b/g, ""));
}
