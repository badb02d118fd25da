"""One story for each defect. It records what was seen, and returns whether a user was harmed."""

from collections.abc import Awaitable, Sized

from testbed import Testbed


class Steps(list[dict[str, str]]):
    def note(self, did: str, saw: str) -> None:
        self.append({"did": did, "saw": saw})

    async def attempt(self, did: str, call: Awaitable[object]) -> bool:
        """Whether the call returned."""
        try:
            await call
        except Exception as error:
            self.note(did, f"The call raised {type(error).__name__}: {error}")
            return False
        self.note(did, "The call returned normally")
        return True


async def colon_job_id(app: Testbed, steps: Steps) -> bool:
    recording = app.transcriptions.upload("question.ogg")
    await steps.attempt("Ada asks for her recording to be transcribed", app.transcriptions.request(recording))
    await _look_in_queue(app, steps, "transcriptions")

    await app.work("transcriptions")
    transcript = app.transcriptions.find(recording).transcript
    steps.note(
        "The worker runs", f'The transcript is "{transcript}"' if transcript else "There is no transcript"
    )
    return transcript is None


async def swallowed_catch(app: Testbed, steps: Steps) -> bool:
    ada = app.emails.register("meetup", "ada@example.com")
    with app.redis_outage():
        did = "Ada asks for her ticket as the connection to Redis drops"
        returned = await steps.attempt(did, app.emails.send_ticket(ada))
    if not returned:
        await steps.attempt("She sees the error and asks again", app.emails.send_ticket(ada))
    await _look_in_queue(app, steps, "emails")

    await app.work("emails")
    steps.note("The worker runs", _sent(app.mail.sent, "email"))
    return not app.mail.sent


async def fixed_job_id(app: Testbed, steps: Steps) -> bool:
    question = app.notifications.ask("ada", "Is it safe?")
    app.push.down = True
    await steps.attempt("An admin answers Ada's question", app.notifications.answer(question, "Yes"))
    await app.work("notifications")
    failed = await app.queue("notifications").getFailedCount()
    steps.note("The worker runs while the push gateway is down", f"Failed jobs that BullMQ keeps: {failed}")

    app.push.down = False
    did = "The gateway is back, and the admin answers again"
    await steps.attempt(did, app.notifications.answer(question, "Yes"))
    await _look_in_queue(app, steps, "notifications")

    await app.work("notifications")
    steps.note("The worker runs", _sent(app.push.sent, "notification"))
    return not app.push.sent


async def _look_in_queue(app: Testbed, steps: Steps, name: str) -> None:
    steps.note(f"Look in the {name} queue", f"Jobs waiting: {await app.queue(name).getWaitingCount()}")


def _sent(messages: Sized, noun: str) -> str:
    return f"{noun.capitalize()}s sent to Ada: {len(messages)}"
