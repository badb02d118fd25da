from unittest.mock import AsyncMock

import pytest

from answers.transcriptions import Transcriptions


@pytest.fixture
def transcriptions(db, queue):
    return Transcriptions(db, queue, speech=AsyncMock())


async def test_a_request_queues_a_job(transcriptions, queue):
    recording = transcriptions.upload("question.ogg")

    await transcriptions.request(recording)

    name, data, opts = queue.add.await_args.args
    assert (name, data) == ("transcribe", {"recording_id": recording})
    assert opts["jobId"] == f"stt-{recording}"
    assert transcriptions.find(recording).status == "requested"


async def test_the_job_stores_the_transcript(transcriptions):
    recording = transcriptions.upload("question.ogg")
    transcriptions.speech.transcribe.return_value = "Is it safe?"

    await transcriptions.transcribe({"recording_id": recording})

    assert transcriptions.find(recording).transcript == "Is it safe?"
