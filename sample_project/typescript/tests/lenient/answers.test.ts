// Unit tests with a mock queue: quick, tidy, and the kind that the incident had.
import type { Queue } from "bullmq";
import { beforeEach, expect, test, vi } from "vitest";
import { EventEmails } from "../../src/emails";
import { Notifications } from "../../src/notifications";
import { Transcriptions } from "../../src/transcriptions";

const add = vi.fn();
const send = vi.fn();
const queue = { add, remove: vi.fn() } as unknown as Queue;
const ada = { id: 1, address: "ada@example.com" };

beforeEach(() => {
  add.mockReset().mockResolvedValue({ id: "1" });
  send.mockReset().mockResolvedValue(undefined);
});

test("answering queues a notification", async () => {
  await new Notifications(queue, { send }).answer(7, "ada", "Yes");

  expect(add).toHaveBeenCalledWith(
    "notify-asker",
    { questionId: 7 },
    { attempts: 3, backoff: 10_000, removeOnComplete: 100, removeOnFail: 100 },
  );
});

test("the job pushes the answer to the asker", async () => {
  const notifications = new Notifications(queue, { send });
  await notifications.answer(7, "ada", "Yes");

  await notifications.deliver({ questionId: 7 });

  expect(send).toHaveBeenCalledWith("ada", "Yes");
});

test("a request queues a transcription", async () => {
  await new Transcriptions(queue, { transcribe: vi.fn() }).request(7);

  expect(add).toHaveBeenCalledWith("transcribe", { recordingId: 7 }, expect.objectContaining({ jobId: "stt-7" }));
});

test("the job stores the transcript", async () => {
  const transcriptions = new Transcriptions(queue, { transcribe: async () => "Is it safe?" });
  transcriptions.upload(7, "https://example.com/question.ogg");

  await transcriptions.transcribe({ recordingId: 7 });

  expect(transcriptions.transcripts.get(7)).toBe("Is it safe?");
});

test("an announcement is queued for each attendee", async () => {
  const bob = { id: 2, address: "bob@example.com" };

  await new EventEmails(queue, { send }).announce("meetup", [ada, bob], "New room");

  expect(add.mock.calls.map(([, data]) => data.to)).toEqual([ada.address, bob.address]);
});

test("a reminder is queued with its delay", async () => {
  await new EventEmails(queue, { send }).setReminder(ada, "Starts at six", 3_600_000);

  expect(add.mock.calls[0][2]).toMatchObject({ jobId: "reminder-1", delay: 3_600_000 });
});

test("the job sends the email", async () => {
  await new EventEmails(queue, { send }).deliver({ to: ada.address, text: "New room" });

  expect(send).toHaveBeenCalledWith(ada.address, "New room");
});
