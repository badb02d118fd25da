/** Builds a job id that BullMQ accepts: it refuses colons, and ids that are integers. */
export function buildJobId(...parts: (string | number)[]): string {
  const id = parts.map((part) => String(part).replaceAll(":", "-")).join("-");
  if (/^\d+$/.test(id)) {
    throw new Error(`${id} is a number; give it a prefix`);
  }
  return id;
}
