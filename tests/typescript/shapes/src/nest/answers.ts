import { BullModule, InjectQueue, Processor, WorkerHost } from "@nestjs/bullmq";
import type { Job, Queue } from "bullmq";

enum Queues {
  Answers = "answers",
  Voice = "voice",
}

export const imports = BullModule.registerQueue(
  { name: Queues.Answers, defaultJobOptions: { attempts: 3 } },
  { name: Queues.Voice, defaultJobOptions: { removeOnComplete: true, removeOnFail: true } },
);

export class Answers {
  constructor(
    @InjectQueue(Queues.Answers) private readonly outgoing: Queue,
    @InjectQueue(Queues.Voice) private readonly voice?: Queue,
  ) {}

  async notify(questionId: number): Promise<{ queued: boolean }> {
    await this.outgoing.add("notify", { questionId });
    return { queued: true };
  }

  transcribe(recordingId: number) {
    if (!this.voice) throw new Error("no queue");
    return this.voice.add("transcribe", {}, { jobId: `stt-${recordingId}` });
  }
}

@Processor(Queues.Answers)
export class Notifier extends WorkerHost {
  async process(job: Job): Promise<void> {
    try {
      await fetch(job.data.url);
    } catch (error) {
      throw error;
    }
  }
}
