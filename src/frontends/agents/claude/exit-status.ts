const QUESTION = /^(?:git\s+(?:diff|grep)|[ef]?grep|rg|diff|find|test|\[)(?:\s|$)/;

/**
 * Whether a status of 1 is this command's answer, such as "no matches". The client then reports success,
 * so the output is the hook's to digest and not the shell prefix's. Both ask here, so only one does it.
 */
export function answersByStatus(command: string): boolean {
  const bare = command.replace(/'[^']*'|"(?:[^"\\]|\\.)*"/g, "''").replace(/^\s*cd\s+\S+\s*&&/, "");
  const steps = bare.trim().split(/[|;\n]/);
  return !bare.includes("&&") && QUESTION.test(steps[steps.length - 1].trim());
}
