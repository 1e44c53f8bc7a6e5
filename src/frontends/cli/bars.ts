const EIGHTHS = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/** A bar for each value, all on one scale and `width` wide together. Losses lie to the left of the axis. */
export function bars(values: readonly number[], width: number): string[] {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const cells = (value: number): number => (Math.abs(value) * width) / (most - least || 1);
  const left = Math.ceil(cells(least));
  return values.map((value) => {
    const eighths = value > 0 ? Math.ceil(cells(value) * 8) : 0;
    const loss = "░".repeat(value < 0 ? Math.ceil(cells(value)) : 0);
    return `${loss.padStart(left)}│${"█".repeat(eighths >> 3)}${EIGHTHS[eighths % 8]}`;
  });
}
