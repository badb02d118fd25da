import { type ConnectionOptions, type Job, Worker } from "bullmq";

export type Handler = (data: Job["data"]) => Promise<void>;

export function startWorker(queueName: string, handle: Handler, connection: ConnectionOptions): Worker {
  return new Worker(
    queueName,
    async (job) => {
      try {
        await handle(job.data);
      } catch (error) {
        console.warn(`Job ${job.name} failed: ${error}`);
        // BullMQ retries only a job whose processor throws.
        throw error;
      }
    },
    { connection },
  );
}
