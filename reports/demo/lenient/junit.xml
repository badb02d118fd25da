<?xml version="1.0" encoding="utf-8"?>
<testsuites name="redproof" tests="53" failures="15" errors="0">
  <testsuite name="gate" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.gate" name="the run is whole and meets its threshold" />
  </testsuite>
  <testsuite name="colon-job-id" tests="4" failures="4" errors="0" skipped="0">
    <testcase classname="redproof.colon-job-id" name="answers/emails.py EventEmails.send_ticket 4b5c990df0">
      <failure type="missed" message="The job id `reference` gains the prefix `job:`. Tests run the code and stay green.">answers/emails.py:47: The job id `reference` gains the prefix `job:`. Tests run the code and stay green.
Run this enqueue in a test against the real queue, or make the mock call the library's own id validation. Assert that the job is queued, and not how its id is spelt.
Rerun: redproof run --only 4b5c990df0 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.colon-job-id" name="answers/ids.py build_job_id 2166fb6f5e">
      <failure type="missed" message="The id builder stops replacing colons. Tests run the code and stay green.">answers/ids.py:12: The id builder stops replacing colons. Tests run the code and stay green.
Run this enqueue in a test against the real queue, or make the mock call the library's own id validation. Assert that the job is queued, and not how its id is spelt.
Rerun: redproof run --only 2166fb6f5e -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.colon-job-id" name="answers/ids.py build_job_id e9058587b8">
      <failure type="pinned" message="A separator in the job id `&quot;-&quot;` becomes a colon. Tests go red, but fail the same way on a harmless edit.">answers/ids.py:12: A separator in the job id `"-"` becomes a colon. Tests go red, but fail the same way on a harmless edit.
Run this enqueue in a test against the real queue, or make the mock call the library's own id validation. Assert that the job is queued, and not how its id is spelt.
Rerun: redproof run --only e9058587b8 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.colon-job-id" name="answers/transcriptions.py Transcriptions.request 5b794c87b5">
      <failure type="pinned" message="A separator in the job id `f&quot;stt-{recording_id}&quot;` becomes a colon. Tests go red, but fail the same way on a harmless edit.">answers/transcriptions.py:46: A separator in the job id `f"stt-{recording_id}"` becomes a colon. Tests go red, but fail the same way on a harmless edit.
Run this enqueue in a test against the real queue, or make the mock call the library's own id validation. Assert that the job is queued, and not how its id is spelt.
Rerun: redproof run --only 5b794c87b5 -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="swallowed-catch" tests="5" failures="1" errors="0" skipped="4">
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.send_ticket 3dbdefad52">
      <skipped>answers/emails.py:44: A failure of `self.queue.add` is logged, and the caller is not told. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.announce 2800728c96">
      <skipped>answers/emails.py:56: A failure of `self.queue.add` is logged, and the caller is not told. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.set_reminder d52f083777">
      <skipped>answers/emails.py:66: A failure of `self.queue.add` is logged, and the caller is not told. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.swallowed-catch" name="answers/notifications.py Notifications.schedule_relay f3315b2403">
      <skipped>answers/notifications.py:35: A failure of `self.queue.repeat` is logged, and the caller is not told. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.swallowed-catch" name="answers/transcriptions.py Transcriptions.request 51c5f084de">
      <failure type="missed" message="The handler around the enqueue logs and returns where it raised. Tests run the code and stay green.">answers/transcriptions.py:55: The handler around the enqueue logs and returns where it raised. Tests run the code and stay green.
Make the queue raise in a test, and assert that the caller gets an error, or that an alert is raised and the work is kept.
Rerun: redproof run --only 51c5f084de -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="fixed-job-id" tests="6" failures="6" errors="0" skipped="0">
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.send_ticket c00e0910a0">
      <failure type="missed" message="`reference` in the job id becomes a constant. Tests run the code and stay green.">answers/emails.py:47: `reference` in the job id becomes a constant. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only c00e0910a0 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.announce a8d2d6b30c">
      <failure type="missed" message="`sent_at` in the job id becomes a constant. Tests run the code and stay green.">answers/emails.py:59: `sent_at` in the job id becomes a constant. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only a8d2d6b30c -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.set_reminder 5c3fcbc418">
      <failure type="missed" message="The old job is not removed before its id is used again. Tests run the code and stay green.">answers/emails.py:65: The old job is not removed before its id is used again. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only 5c3fcbc418 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/notifications.py Notifications._enqueue ac894de454">
      <failure type="pinned" message="The job gains the id `f&quot;notify-asker-{question_id}&quot;`, which is the same each time. Tests go red, but fail the same way on a harmless edit.">answers/notifications.py:51: The job gains the id `f"notify-asker-{question_id}"`, which is the same each time. Tests go red, but fail the same way on a harmless edit.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only ac894de454 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/transcriptions.py Transcriptions.request 366f1dbe5b">
      <failure type="missed" message="`removeOnComplete` keeps finished jobs, and with them their ids. Tests run the code and stay green.">answers/transcriptions.py:49: `removeOnComplete` keeps finished jobs, and with them their ids. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only 366f1dbe5b -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/transcriptions.py Transcriptions.request 3fee5c8f92">
      <failure type="missed" message="`removeOnFail` keeps finished jobs, and with them their ids. Tests run the code and stay green.">answers/transcriptions.py:50: `removeOnFail` keeps finished jobs, and with them their ids. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only 3fee5c8f92 -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="integer-job-id" tests="3" failures="2" errors="0" skipped="0">
    <testcase classname="redproof.integer-job-id" name="answers/emails.py EventEmails.set_reminder 5b49e8c4d2" />
    <testcase classname="redproof.integer-job-id" name="answers/ids.py build_job_id 9ada9b850f">
      <failure type="unreached" message="The id builder stops refusing numbers. No test runs the code.">answers/ids.py:14: The id builder stops refusing numbers. No test runs the code.
Run this enqueue in a test against the real queue, or make the mock refuse numbers. Test that the id builder refuses a bare number.
Rerun: redproof run --only 9ada9b850f -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.integer-job-id" name="answers/transcriptions.py Transcriptions.request 6be74c1dca">
      <failure type="pinned" message="The job id `f&quot;stt-{recording_id}&quot;` loses its prefix, which leaves a number. Tests go red, but fail the same way on a harmless edit.">answers/transcriptions.py:46: The job id `f"stt-{recording_id}"` loses its prefix, which leaves a number. Tests go red, but fail the same way on a harmless edit.
Run this enqueue in a test against the real queue, or make the mock refuse numbers. Test that the id builder refuses a bare number.
Rerun: redproof run --only 6be74c1dca -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="masked-failure" tests="4" failures="1" errors="0" skipped="3">
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.send_ticket e1743cd5b1">
      <skipped>answers/emails.py:44: The job id gains a colon, and the queue's refusal is only logged. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.announce 39c2d43dbc">
      <skipped>answers/emails.py:56: The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.set_reminder 436651b83c">
      <skipped>answers/emails.py:66: The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.masked-failure" name="answers/transcriptions.py Transcriptions.request 6b5da91fe6">
      <failure type="pinned" message="The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit.">answers/transcriptions.py:55: The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit.
A test that only expects no error cannot see this. Use a queue that validates ids, and assert that the job is in it afterwards.
Rerun: redproof run --only 6b5da91fe6 -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="enqueue-before-commit" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="redproof.enqueue-before-commit" name="answers/notifications.py Notifications.answer 18df351f13">
      <failure type="missed" message="`self.relay_outbox` moves ahead of the commit. Tests run the code and stay green.">answers/notifications.py:31: `self.relay_outbox` moves ahead of the commit. Tests run the code and stay green.
Make the commit fail in a test, and assert that nothing is in the queue.
Rerun: redproof run --only 18df351f13 -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="changed-schedule-id" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="redproof.changed-schedule-id" name="answers/notifications.py Notifications.schedule_relay c419c1816b">
      <skipped>answers/notifications.py:35: The schedule `"outbox-relay"` is registered under another id. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="ignored-result" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="redproof.ignored-result" name="answers/notifications.py Notifications.relay_outbox c189724c06">
      <skipped>answers/notifications.py:40: The result of `self._enqueue` is no longer checked. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="lost-rollback" tests="2" failures="0" errors="0" skipped="2">
    <testcase classname="redproof.lost-rollback" name="answers/notifications.py Notifications.deliver 8fc4b1d945">
      <skipped>answers/notifications.py:73: After a failure, `self._release_claim(question_id)` no longer undoes what was done. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.lost-rollback" name="answers/transcriptions.py Transcriptions.request c167d82954">
      <skipped>answers/transcriptions.py:54: After a failure, `self._set_status(recording_id, previous)` no longer undoes what was done. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="missing-await" tests="6" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.send_ticket ab69328d32" />
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.announce 6bf1aeba81" />
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.set_reminder 05386ca702" />
    <testcase classname="redproof.missing-await" name="answers/notifications.py Notifications.schedule_relay 11f6c3dd9d" />
    <testcase classname="redproof.missing-await" name="answers/notifications.py Notifications._enqueue 056e85af6b" />
    <testcase classname="redproof.missing-await" name="answers/transcriptions.py Transcriptions.request 01a8fe3cbf" />
  </testsuite>
  <testsuite name="retry-disabled" tests="4" failures="0" errors="0" skipped="4">
    <testcase classname="redproof.retry-disabled" name="answers/emails.py delivery_options a9f09016de">
      <skipped>answers/emails.py:22: The job gets a single attempt, where `attempts` was `3`. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.retry-disabled" name="answers/notifications.py Notifications._enqueue fb3d7d5bd8">
      <skipped>answers/notifications.py:51: The job gets a single attempt, where `attempts` was `3`. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.retry-disabled" name="answers/transcriptions.py Transcriptions.request 8ab47a5d1a">
      <skipped>answers/transcriptions.py:47: The job gets a single attempt, where `attempts` was `2`. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.retry-disabled" name="answers/worker.py create_worker.process a252b20879">
      <skipped>answers/worker.py:29: The job counts as done, since its processor logs and returns where it raised. No test runs the code. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="silent-failure" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="redproof.silent-failure" name="answers/notifications.py Notifications._enqueue a70cadb6b5">
      <skipped>answers/notifications.py:55: The handler no longer calls `self.alerts.capture_exception`. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="swallowed-error" tests="2" failures="0" errors="0" skipped="2">
    <testcase classname="redproof.swallowed-error" name="answers/emails.py EventEmails.register 2ed5c0ca29">
      <skipped>answers/emails.py:38: The handler for `IntegrityError` logs and returns where it raised. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.swallowed-error" name="answers/notifications.py Notifications.deliver 2db5bff24e">
      <skipped>answers/notifications.py:74: The handler for every error logs and returns where it raised. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="unclaimed-work" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="redproof.unclaimed-work" name="answers/notifications.py Notifications.deliver 4f247172dd">
      <skipped>answers/notifications.py:63: The claim no longer depends on `notified = 0`. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="unknown-task" tests="6" failures="0" errors="0" skipped="6">
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.send_ticket 91b2451c5a">
      <skipped>answers/emails.py:45: The task `"send-email"` is enqueued under a name that no consumer has. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.announce 8cb80960ea">
      <skipped>answers/emails.py:57: The task `"send-email"` is enqueued under a name that no consumer has. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.set_reminder 4c8ee1c0ed">
      <skipped>answers/emails.py:67: The task `"send-email"` is enqueued under a name that no consumer has. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unknown-task" name="answers/notifications.py Notifications.schedule_relay 47ad345043">
      <skipped>answers/notifications.py:35: The task `"relay-outbox"` is enqueued under a name that no consumer has. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unknown-task" name="answers/notifications.py Notifications._enqueue fece477fbd">
      <skipped>answers/notifications.py:49: The task `"notify-asker"` is enqueued under a name that no consumer has. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unknown-task" name="answers/transcriptions.py Transcriptions.request 0364908617">
      <skipped>answers/transcriptions.py:43: The task `"transcribe"` is enqueued under a name that no consumer has. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="unserialisable-payload" tests="5" failures="0" errors="0" skipped="5">
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.send_ticket c7cf44d74b">
      <skipped>answers/emails.py:46: The payload gains a value that BullMQ for Node cannot serialise. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.announce 22742f9f80">
      <skipped>answers/emails.py:58: The payload gains a value that BullMQ for Node cannot serialise. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.set_reminder f838469885">
      <skipped>answers/emails.py:68: The payload gains a value that BullMQ for Node cannot serialise. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unserialisable-payload" name="answers/notifications.py Notifications._enqueue cf68027081">
      <skipped>answers/notifications.py:50: The payload gains a value that BullMQ for Node cannot serialise. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unserialisable-payload" name="answers/transcriptions.py Transcriptions.request dfe7ef5031">
      <skipped>answers/transcriptions.py:44: The payload gains a value that BullMQ for Node cannot serialise. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
  </testsuite>
</testsuites>
