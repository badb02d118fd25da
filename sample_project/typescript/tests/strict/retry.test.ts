// What people receive after failures and repeats, on the Redis at REDIS_URL.
import { beforeEach, describe, expect, test, vi } from "vitest";
import { EventEmails } from "../../src/emails";
import { Notifications } from "../../src/notifications";
import { Transcriptions } from "../../src/transcriptions";
import { realQueue, work } from "./real-queue";

/** Stands in for any outside provider. Its next `failures` calls throw. */
class Provider {
  failures = 0;
  received: string[] = [];

  async send(_to: string, text: string): Promise<void> {
    if (this.failures-- > 0) throw new Error("the provider is down");
    this.received.push(text);
  }

  async transcribe(url: string): Promise<string> {
    await this.send("speech", url);
    return "Is it safe?";
  }
}

let provider: Provider;

beforeEach(() => {
  provider = new Provider();
  vi.spyOn(console, "warn").mockImplementation(() => {});
});

/** Each feature, as one function that asks for the same work and runs the worker. */
const features = {
  "a notification"(queue = realQueue()) {
    const notifications = new Notifications(queue, provider);
    return async () => {
      await notifications.answer(7, "ada", "Yes");
      await work(queue, (data) => notifications.deliver(data));
    };
  },
  "a transcription"(queue = realQueue()) {
    const transcriptions = new Transcriptions(queue, provider);
    transcriptions.upload(7, "https://example.com/question.ogg");
    return async () => {
      await transcriptions.request(7);
      await work(queue, (data) => transcriptions.transcribe(data));
    };
  },
  "an announcement"(queue = realQueue()) {
    const emails = new EventEmails(queue, provider);
    return async () => {
      await emails.announce("meetup", [{ id: 1, address: "ada@example.com" }], "New room");
      await work(queue, (data) => emails.deliver(data));
    };
  },
  "a reminder"(queue = realQueue()) {
    const emails = new EventEmails(queue, provider);
    return async () => {
      await emails.setReminder({ id: 1, address: "ada@example.com" }, "Starts at six", 3_600_000);
      await work(queue, (data) => emails.deliver(data));
    };
  },
};

describe.each(Object.entries(features))("%s", (_, setUp) => {
  test("is retried when it fails once", async () => {
    const run = setUp();
    provider.failures = 1;

    await run();

    expect(provider.received).toHaveLength(1);
  });

  test("can be asked for again after every attempt failed", async () => {
    const run = setUp();
    provider.failures = Infinity;
    await run();
    provider.failures = 0;

    await run();

    expect(provider.received).toHaveLength(1);
  });
});

test("a finished transcription can be asked for again", async () => {
  const run = features["a transcription"]();

  await run();
  await run();

  expect(provider.received).toHaveLength(2);
});

test("an admin can retry a notification that failed", async () => {
  const queue = realQueue();
  const notifications = new Notifications(queue, provider);
  provider.failures = Infinity;
  await notifications.answer(7, "ada", "Yes");
  await work(queue, (data) => notifications.deliver(data));
  provider.failures = 0;

  await notifications.retryNotification(7);
  await work(queue, (data) => notifications.deliver(data));

  expect(provider.received).toEqual(["Yes"]);
});

test("answering twice notifies the asker once", async () => {
  const run = features["a notification"]();

  await run();
  await run();

  expect(provider.received).toEqual(["Yes"]);
});
