"""Step 3: on the real queue, work can be asked for again once its job has finished."""

from testbed import running_service


async def test_answering_again_notifies_after_a_failure():
    async with running_service() as app:
        question = app.notifications.ask("ada", "Is it safe?")
        for down in (True, False):
            app.push.down = down
            await app.notifications.answer(question, "Yes")
            await app.work("notifications")

        assert app.push.sent == [("ada", "Yes")]


async def test_a_recording_is_transcribed_again_after_a_failure_and_after_a_success():
    async with running_service() as app:
        recording = app.transcriptions.upload("question.ogg")
        for down in (True, False, False):
            app.speech.down = down
            await app.transcriptions.request(recording)
            await app.work("transcriptions")

        assert len(app.speech.heard) == 2
