import type { Queue } from "bullmq";
import type { Speech } from "./providers";

export class InvalidRecording extends Error {}
export class TranscriptionNotQueued extends Error {}

/** Questions asked by voice, turned into text. */
export class Transcriptions {
  readonly transcripts = new Map<number, string>();
  private readonly urls = new Map<number, URL>();

  constructor(
    private readonly queue: Queue,
    private readonly speech: Speech,
  ) {}

  upload(recordingId: number, url: string): void {
    try {
      this.urls.set(recordingId, new URL(url));
    } catch (error) {
      throw new InvalidRecording(`${url} is not a URL`, { cause: error });
    }
  }

  async request(recordingId: number): Promise<void> {
    try {
      // One id per recording makes a double click one job. Removing finished jobs frees the id again.
      await this.queue.add(
        "transcribe",
        { recordingId },
        {
          jobId: `stt-${recordingId}`,
          attempts: 2,
          backoff: 30_000,
          removeOnComplete: true,
          removeOnFail: true,
        },
      );
    } catch (error) {
      throw new TranscriptionNotQueued(`recording ${recordingId}: ${error}`, { cause: error });
    }
  }

  async transcribe({ recordingId }: { recordingId: number }): Promise<void> {
    const text = await this.speech.transcribe(String(this.urls.get(recordingId)));
    this.transcripts.set(recordingId, text);
  }
}
