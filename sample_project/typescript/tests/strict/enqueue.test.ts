// Every enqueue meets BullMQ's real validation, and every failure reaches the caller. No Redis needed.
import type { Queue } from "bullmq";
import { describe, expect, test, vi } from "vitest";
import { EventEmails } from "../../src/emails";
import { buildJobId } from "../../src/ids";
import { Notifications } from "../../src/notifications";
import { InvalidRecording, Transcriptions } from "../../src/transcriptions";
import { mockQueue } from "./mock-queue";

const sender = { send: vi.fn() };
const speech = { transcribe: vi.fn() };
const ada = { id: 1, address: "ada@example.com" };

const enqueues: [string, (queue: Queue) => Promise<void>][] = [
  ["a notification", (queue) => new Notifications(queue, sender).answer(7, "ada", "Yes")],
  ["a transcription", (queue) => new Transcriptions(queue, speech).request(7)],
  ["an announcement", (queue) => new EventEmails(queue, sender).announce("meetup", [ada], "New room")],
  ["a reminder", (queue) => new EventEmails(queue, sender).setReminder(ada, "Starts at six", 1000)],
];

describe.each(enqueues)("%s", (_, enqueue) => {
  test("is accepted by BullMQ", async () => {
    const { queue, accepted } = mockQueue();

    await enqueue(queue);

    expect(accepted).toHaveLength(1);
  });

  test("fails for the caller when Redis is down", async () => {
    const { queue, add } = mockQueue();
    add.mockRejectedValue(new Error("Connection is closed."));

    await expect(enqueue(queue)).rejects.toThrow("Connection is closed.");
  });
});

test("a built id is accepted when its parts hold colons", async () => {
  const { queue, accepted } = mockQueue();

  await new EventEmails(queue, sender).announce("meetup 18:30", [ada], "New room");

  expect(accepted).toHaveLength(1);
});

test("the builder refuses a bare number", () => {
  expect(() => buildJobId(123)).toThrow("is a number");
});

test("an upload needs a URL", () => {
  expect(() => new Transcriptions(mockQueue().queue, speech).upload(7, "no URL")).toThrow(InvalidRecording);
});
