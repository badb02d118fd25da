"""A question-and-answer service: answer notifications, audio transcription and event emails."""
