import type { Queue } from "bullmq";
import type { Sender } from "./providers";

/** Answers, and the push notification that tells the asker about one. */
export class Notifications {
  private readonly answers = new Map<number, { asker: string; text: string }>();
  private readonly notified = new Set<number>();

  constructor(
    private readonly queue: Queue,
    private readonly push: Sender,
  ) {}

  /** Answering again is safe: the asker is told once. */
  async answer(questionId: number, asker: string, text: string): Promise<void> {
    this.answers.set(questionId, { asker, text });
    await this.notify(questionId);
  }

  /** What an admin does about a notification that failed. */
  retryNotification(questionId: number): Promise<void> {
    return this.notify(questionId);
  }

  private async notify(questionId: number): Promise<void> {
    // No custom id: finished jobs are kept, and BullMQ drops an add whose id it still holds.
    await this.queue.add(
      "notify-asker",
      { questionId },
      { attempts: 3, backoff: 10_000, removeOnComplete: 100, removeOnFail: 100 },
    );
  }

  async deliver({ questionId }: { questionId: number }): Promise<void> {
    const answer = this.answers.get(questionId);
    if (!answer || this.notified.has(questionId)) return;
    this.notified.add(questionId);
    try {
      await this.push.send(answer.asker, answer.text);
    } catch (error) {
      this.notified.delete(questionId);
      throw error;
    }
  }
}
