import { randomUUID } from "node:crypto";
import { Queue } from "bullmq";
import { expect, onTestFinished, vi } from "vitest";
import { type Handler, startWorker } from "../../src/worker";

function connection() {
  const url = process.env.REDIS_URL;
  if (!url) throw new Error("These tests need a Redis server: set REDIS_URL");
  return { url };
}

/** A queue that no other test uses, deleted when this one ends. */
export function realQueue(): Queue {
  const queue = new Queue(`answers-test-${randomUUID()}`, { connection: connection() });
  onTestFinished(async () => {
    await queue.obliterate({ force: true });
    await queue.close();
  });
  return queue;
}

/** Runs the queue's jobs and their retries as if every delay had passed. */
export async function work(queue: Queue, handle: Handler): Promise<void> {
  const worker = startWorker(queue.name, handle, connection());
  try {
    await worker.waitUntilReady();
    await vi.waitFor(
      async () => {
        await queue.promoteJobs();
        expect(await queue.getJobCountByTypes("waiting", "active", "delayed")).toBe(0);
      },
      { interval: 5, timeout: 4000 },
    );
  } finally {
    await worker.close();
  }
}
