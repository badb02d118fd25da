import pytest

from answers.transcriptions import TranscriptionNotQueued


@pytest.fixture
def recording(app):
    return app.transcriptions.upload("question.ogg")


async def test_a_double_click_transcribes_once_and_a_later_request_again(app, recording):
    await app.transcriptions.request(recording)
    await app.transcriptions.request(recording)
    await app.work("transcriptions")
    assert len(app.speech.heard) == 1

    await app.transcriptions.request(recording)
    await app.work("transcriptions")
    assert len(app.speech.heard) == 2


async def test_a_failed_transcription_is_retried(app, recording):
    app.speech.fail_once = True

    await app.transcriptions.request(recording)
    await app.work("transcriptions")

    assert app.transcriptions.find(recording).transcript == "the words in question.ogg"


async def test_a_new_request_runs_after_every_attempt_failed(app, recording):
    app.speech.down = True
    await app.transcriptions.request(recording)
    await app.work("transcriptions")
    app.speech.down = False

    await app.transcriptions.request(recording)
    await app.work("transcriptions")

    assert app.transcriptions.find(recording).status == "done"


async def test_a_redis_outage_reaches_the_caller_and_restores_the_status(app, recording):
    with app.redis_outage(), pytest.raises(TranscriptionNotQueued):
        await app.transcriptions.request(recording)

    assert app.transcriptions.find(recording).status == "uploaded"
