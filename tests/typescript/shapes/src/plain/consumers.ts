import { Worker } from "bullmq";

class Unreadable extends Error {}

function parse(text: string): { id: number } {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) throw new Unreadable(text);
    throw error;
  }
}

export const worker = new Worker(
  "video",
  async (job) => {
    await fetch(job.data.url).catch((error) => Promise.reject(error));
    try {
      return parse(job.data.text).id;
    } catch {
      throw new Error("try again");
    }
  },
  { connection: {}, removeOnComplete: { count: 0 } },
);
