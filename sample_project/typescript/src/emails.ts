import { randomUUID } from "node:crypto";
import type { JobsOptions, Queue } from "bullmq";
import { buildJobId } from "./ids";
import type { Sender } from "./providers";

export interface Attendee {
  id: number;
  address: string;
}

const DELIVERY: JobsOptions = { attempts: 3, backoff: 60_000, removeOnComplete: 1000, removeOnFail: 1000 };

/** Emails to the people who attend a live event. */
export class EventEmails {
  constructor(
    private readonly queue: Queue,
    private readonly mail: Sender,
  ) {}

  async announce(event: string, attendees: Attendee[], text: string): Promise<void> {
    const announcement = randomUUID();
    for (const attendee of attendees) {
      await this.queue.add(
        "send-email",
        { to: attendee.address, text },
        { ...DELIVERY, jobId: buildJobId("news", event, attendee.id, announcement) },
      );
    }
  }

  /** An attendee has one reminder: a new one replaces the old, sent or not. */
  async setReminder(attendee: Attendee, text: string, delay: number): Promise<void> {
    const jobId = buildJobId("reminder", attendee.id);
    await this.queue.remove(jobId);
    await this.queue.add("send-email", { to: attendee.address, text }, { ...DELIVERY, jobId, delay });
  }

  async deliver({ to, text }: { to: string; text: string }): Promise<void> {
    await this.mail.send(to, text);
  }
}
