import { Job, type JobsOptions, type Queue } from "bullmq";
import { vi } from "vitest";

// The method is protected. It reads the options from `this`, and needs no Redis.
const { validateOptions } = Job.prototype as unknown as { validateOptions(json: { data: string }): void };

/** A mock queue whose `add` refuses what BullMQ's refuses. */
export function mockQueue() {
  const accepted: string[] = [];
  const add = vi.fn(async (name: string, data: unknown, opts: JobsOptions = {}) => {
    // `Queue.add` makes this one check itself.
    if (opts.jobId === "0" || opts.jobId?.startsWith("0:")) {
      throw new Error("JobId cannot be '0' or start with '0:'");
    }
    validateOptions.call({ name, opts }, { data: JSON.stringify(data) });
    accepted.push(name);
  });
  return { queue: { add, remove: vi.fn() } as unknown as Queue, add, accepted };
}
