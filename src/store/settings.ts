export interface StoreSettings {
  /** When false, nothing is stored or recorded, and so nothing is hidden. */
  enabled: boolean;
  /** Leave secret values in the stored copy. Recorded commands are masked all the same. */
  keepSecrets: boolean;
  maxAgeDays: number;
  maxMegabytes: number;
}
