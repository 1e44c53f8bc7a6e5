// How each CI service frames a job's log. Patterns see lines as a terminal shows them, so the markers that Travis
// and GitLab erase at once (`travis_fold`, `section_start`) play no part.

export interface Provider {
  name: string;
  /** A line that only this service prints, near the start or the end of a log. It is tried with the prefixes on. */
  signature: RegExp;
  /** What stands before each line. It may capture the `job` that printed the line, and its `step`. */
  prefix?: RegExp;
  /** Opens a step, and captures its `title`. */
  step?: RegExp;
  /** Where the line after that echoes the command, it is the better `title`. */
  echo?: RegExp;
  /** After a step's first line, its script stands up to `script`, and its settings from there up to `end`. */
  header?: { script: RegExp; end: RegExp };
  /** Opens what runs after the job's own steps. */
  cleanUp?: RegExp;
  /** Says that the step it stands in failed. */
  stepFailed?: RegExp;
  stepPassed?: RegExp;
  /** Opens one of those two, and names the step by the first line of its `command`. */
  namesStep?: RegExp;
  /** Says that the job failed. If no step was marked, it was the last before the clean-up. */
  jobFailed?: RegExp;
  jobPassed?: RegExp;
  /** Says that the step failed and is run again. The first try may have left something broken behind. */
  retries?: RegExp;
  /** From this line on, a step may fail without a mark and without ending the job. */
  goesOn?: RegExp;
  jobName?: RegExp;
  /** The service's own lines within a step. */
  chatter?: RegExp;
  /** What the service puts before a tool's own words. */
  tag?: RegExp;
  /** Each line that the patterns above look for holds one of these, in any case, or starts with `openingSign`. */
  keywords?: readonly string[];
  openingSign?: string;
}

const AZURE: Provider = {
  name: "azure",
  keywords: ["##["],
  signature: /^(?:\S+Z )?##\[section\](?:Starting|Finishing): /m,
  prefix: /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/,
  step: /^##\[section\]Starting: (?<title>.*)/,
  cleanUp: /^##\[section\]Starting: (?:Finalize Job|Post-job: )/,
  stepFailed: /^##\[error\]/,
  chatter:
    /^##\[(?:section\]Finishing|endgroup|debug)|^={78}$|^(?:Task|Description|Version|Author|Help) {2,}: |^(?:Generating script\.|Script contents:|=+ Starting Command Output =+)$|^\S+ (?:--\w+ )*\S+[/\\]_temp[/\\]\S+$/,
  tag: /^##\[(?:error|warning|group)\]/,
};

const GITHUB: Provider = {
  name: "github",
  keywords: ["##[", "post job", "cleaning up", "stop and remove", "job name: ", "shell: "],
  signature:
    /^(?:[^\t\n]+\t[^\t\n]+\t\uFEFF?\d{4}-\d\d-\d\dT[\d:]+\.\d{7}Z |(?:\uFEFF?\S+Z )?(?:Current runner version: '|##\[group\]Run |##\[error\]Process completed|Cleaning up orphan processes$))/m,
  // `gh run view --log` puts the job and the step before the time.
  prefix: /^(?:(?<job>[^\t]+)\t(?<step>[^\t]+)\t(?=\uFEFF?\d{4}-))?\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/,
  step: /^##\[group\](?<title>Run .*)/,
  header: { script: /^(?:shell: |with:$|env:$)/, end: /^##\[endgroup\]/ },
  cleanUp: /^(?:Post job cleanup\.|Cleaning up orphan processes|Stop and remove container: .*)$/,
  stepFailed: /^##\[error\]/,
  jobName: /^Complete job name: (?<name>.*)/,
  chatter: /^##\[(?:endgroup|debug|start-action|end-action)/,
  tag: /^##\[(?:error|warning|notice|group)\]/,
};

const GITLAB: Provider = {
  name: "gitlab",
  keywords: [" $ ", "+$ ", "running after", "ing artifacts", "saving cache", "cleaning up", "job succeeded"],
  openingSign: "$",
  signature:
    /^(?:\S+Z \w\w[OE][ +])?(?:Running with gitlab-runner |ERROR: Job failed\b|Executing "step_script" stage)/m,
  prefix: /^\d{4}-\d\d-\d\dT[\d:.]+Z \w\w[OE][ +]?/,
  step: /^\$ (?<title>.*)/,
  cleanUp:
    /^(?:Running after[_ ]script|Uploading artifacts for \w+ job|Saving cache for \w+ job|Cleaning up (?:project directory|file based))/,
  jobFailed: /^ERROR: Job failed\b/,
  jobPassed: /^Job succeeded$/,
  chatter: /^section_(?:start|end):\d+:/,
};

const TRAVIS: Provider = {
  name: "travis",
  keywords: ["the command ", "your build", "store build", "no output has"],
  openingSign: "$",
  signature:
    /^(?:Worker information$|Build system information$|Using worker: \S*travis|travis_fold:start:|Done\. Your build exited with \d|Your build has been stopped\.)/m,
  step: /^\$ (?<title>.*)/,
  cleanUp: /^store build cache$/,
  stepFailed:
    /(?:The command ".*|^)" (?:failed and )?exited with [1-9]|^No output has been received in the last |^The job exceeded the maximum |^The log length has exceeded /,
  stepPassed: /(?:The command ".*|^)" exited with 0\.$/,
  namesStep: /The command "(?!.*" failed\. Retrying)(?<command>.*?)(?:" (?:failed|exited) .*)?$/,
  retries: /^The command ".*" failed\. Retrying/,
  jobFailed: /Done\. Your build exited with [1-9]|^Your build has been stopped\./,
  jobPassed: /Done\. Your build exited with 0/,
  chatter: /^travis_(?:fold|time):\S+$/,
};

const JENKINS: Provider = {
  name: "jenkins",
  keywords: ["[pipeline]", "] $ ", "finished: ", "post stage"],
  signature: /^(?:\S{8,26} +)?(?:\[Pipeline\] |Running as SYSTEM$|Finished: (?:SUCCESS|FAILURE|UNSTABLE|ABORTED)$)/m,
  prefix: /^(?:\[\d{4}-\d\d-\d\dT[\d:.]+Z\] ?|\d\d:\d\d:\d\d {1,2})/,
  step: /^(?:\[Pipeline\] (?=(?:sh|bat|powershell|pwsh|checkout|git)$)|\[[^\]]+\] \$ )(?<title>.*)/,
  echo: /^\+ (?<title>.*)/,
  cleanUp: /^\[Pipeline\] (?:\{ \(Declarative: Post Actions\)|End of Pipeline)|^Post stage$/,
  stepFailed: /^Build step '.*' marked build as failure|^Build timed out /,
  jobFailed:
    /^ERROR: script returned exit code|^Failed in branch |^Finished: (?:FAILURE|UNSTABLE|ABORTED)$|^Timeout has been exceeded|^(?:hudson|groovy|java|org\.(?:jenkinsci|codehaus))\.[\w.$]+(?:Exception|Error): /,
  jobPassed: /^Finished: SUCCESS$/,
  goesOn: /^\[Pipeline\] (?:parallel|catchError|warnError)$/,
  chatter: /^\[Pipeline\] |^Stage ".*" skipped due to /,
};

const BUILDKITE: Provider = {
  name: "buildkite",
  keywords: ["~~~", "# received"],
  signature: /^(?:\[\S+Z\] )?(?:~~~ (?:Preparing|Running) |🚨 Error: The command |\^\^\^ \+\+\+$)/m,
  prefix: /^\[\d{4}-\d\d-\d\dT[\d:.]+Z\] ?/,
  // A command's own `---` and `+++` groups stay in its step: diffs and `go test` print the same marks.
  step: /^~~~ (?<title>.*)/,
  echo: /^\$ (?<title>.*)/,
  cleanUp: /^~~~ (?:Uploading artifacts|Running .*(?:post-command|pre-exit|-artifact) hook|Stopping ssh-agent)/,
  jobFailed: /^🚨 Error: |^# Received cancellation signal/,
  chatter: /^\^\^\^ \+\+\+$|^user command error: /,
};

/** In the order in which they are tried: Azure's logs may hold GitHub's marks, but not the reverse. */
export const PROVIDERS: readonly Provider[] = [AZURE, GITHUB, GITLAB, TRAVIS, JENKINS, BUILDKITE];

/** For a log that is known to be a job's, but has no service's marks. It is all one step. */
export const PLAIN: Provider = { name: "plain", signature: /^/, prefix: /^\uFEFF?\d{4}-\d\d-\d\dT[\d:]+\.\d{7}Z ?/ };
