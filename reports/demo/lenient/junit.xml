<?xml version="1.0" encoding="utf-8"?>
<testsuites name="redproof" tests="53" failures="21" errors="0">
  <testsuite name="gate" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.gate" name="the run is whole and meets its threshold" />
  </testsuite>
  <testsuite name="colon-job-id" tests="4" failures="4" errors="0" skipped="0">
    <testcase classname="redproof.colon-job-id" name="answers/emails.py EventEmails.send_ticket 18d406ea9b">
      <failure type="missed" message="The job id `reference` gains the prefix `job:`. Tests run the code and stay green.">answers/emails.py:47: The job id `reference` gains the prefix `job:`. Tests run the code and stay green.
Run this enqueue in a test against the real queue, or make the mock call the library's own id validation. Assert that the job is queued, and not how its id is spelt.
Rerun: redproof run --only 18d406ea9b -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.colon-job-id" name="answers/ids.py build_job_id 0f935af330">
      <failure type="missed" message="The id builder stops replacing colons. Tests run the code and stay green.">answers/ids.py:12: The id builder stops replacing colons. Tests run the code and stay green.
Run this enqueue in a test against the real queue, or make the mock call the library's own id validation. Assert that the job is queued, and not how its id is spelt.
Rerun: redproof run --only 0f935af330 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.colon-job-id" name="answers/ids.py build_job_id 37d97d3c0d">
      <failure type="pinned" message="A separator in the job id `&quot;-&quot;` becomes a colon. Tests go red, but fail the same way on a harmless edit.">answers/ids.py:12: A separator in the job id `"-"` becomes a colon. Tests go red, but fail the same way on a harmless edit.
Run this enqueue in a test against the real queue, or make the mock call the library's own id validation. Assert that the job is queued, and not how its id is spelt.
Rerun: redproof run --only 37d97d3c0d -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.colon-job-id" name="answers/transcriptions.py Transcriptions.request fc2b5a5350">
      <failure type="pinned" message="A separator in the job id `f&quot;stt-{recording_id}&quot;` becomes a colon. Tests go red, but fail the same way on a harmless edit.">answers/transcriptions.py:46: A separator in the job id `f"stt-{recording_id}"` becomes a colon. Tests go red, but fail the same way on a harmless edit.
Run this enqueue in a test against the real queue, or make the mock call the library's own id validation. Assert that the job is queued, and not how its id is spelt.
Rerun: redproof run --only fc2b5a5350 -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="swallowed-catch" tests="5" failures="5" errors="0" skipped="0">
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.send_ticket 5e6b3312e7">
      <failure type="missed" message="A failure of `self.queue.add` is logged, and the caller is not told. Tests run the code and stay green.">answers/emails.py:44: A failure of `self.queue.add` is logged, and the caller is not told. Tests run the code and stay green.
Make the queue raise in a test, and assert that the caller gets an error, or that an alert is raised and the work is kept.
Rerun: redproof run --only 5e6b3312e7 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.announce a8b7d7599e">
      <failure type="missed" message="A failure of `self.queue.add` is logged, and the caller is not told. Tests run the code and stay green.">answers/emails.py:56: A failure of `self.queue.add` is logged, and the caller is not told. Tests run the code and stay green.
Make the queue raise in a test, and assert that the caller gets an error, or that an alert is raised and the work is kept.
Rerun: redproof run --only a8b7d7599e -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.set_reminder 70dc398085">
      <failure type="missed" message="A failure of `self.queue.add` is logged, and the caller is not told. Tests run the code and stay green.">answers/emails.py:66: A failure of `self.queue.add` is logged, and the caller is not told. Tests run the code and stay green.
Make the queue raise in a test, and assert that the caller gets an error, or that an alert is raised and the work is kept.
Rerun: redproof run --only 70dc398085 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.swallowed-catch" name="answers/notifications.py Notifications.schedule_relay 344b318cfd">
      <failure type="missed" message="A failure of `self.queue.repeat` is logged, and the caller is not told. Tests run the code and stay green.">answers/notifications.py:35: A failure of `self.queue.repeat` is logged, and the caller is not told. Tests run the code and stay green.
Make the queue raise in a test, and assert that the caller gets an error, or that an alert is raised and the work is kept.
Rerun: redproof run --only 344b318cfd -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.swallowed-catch" name="answers/transcriptions.py Transcriptions.request dd9712089c">
      <failure type="missed" message="The handler around the enqueue logs and returns where it raised. Tests run the code and stay green.">answers/transcriptions.py:55: The handler around the enqueue logs and returns where it raised. Tests run the code and stay green.
Make the queue raise in a test, and assert that the caller gets an error, or that an alert is raised and the work is kept.
Rerun: redproof run --only dd9712089c -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="fixed-job-id" tests="6" failures="6" errors="0" skipped="0">
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.send_ticket 16fda5d45b">
      <failure type="missed" message="`reference` in the job id becomes a constant. Tests run the code and stay green.">answers/emails.py:47: `reference` in the job id becomes a constant. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only 16fda5d45b -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.announce 1df5f31c53">
      <failure type="missed" message="`sent_at` in the job id becomes a constant. Tests run the code and stay green.">answers/emails.py:59: `sent_at` in the job id becomes a constant. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only 1df5f31c53 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.set_reminder 40ed0f060d">
      <failure type="missed" message="The old job is not removed before its id is used again. Tests run the code and stay green.">answers/emails.py:65: The old job is not removed before its id is used again. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only 40ed0f060d -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/notifications.py Notifications._enqueue 07914e884d">
      <failure type="pinned" message="The job gains the id `f&quot;notify-asker-{question_id}&quot;`, which is the same each time. Tests go red, but fail the same way on a harmless edit.">answers/notifications.py:51: The job gains the id `f"notify-asker-{question_id}"`, which is the same each time. Tests go red, but fail the same way on a harmless edit.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only 07914e884d -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/transcriptions.py Transcriptions.request ee5840e6a0">
      <failure type="missed" message="`removeOnComplete` keeps finished jobs, and with them their ids. Tests run the code and stay green.">answers/transcriptions.py:49: `removeOnComplete` keeps finished jobs, and with them their ids. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only ee5840e6a0 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.fixed-job-id" name="answers/transcriptions.py Transcriptions.request 24e40aa47c">
      <failure type="missed" message="`removeOnFail` keeps finished jobs, and with them their ids. Tests run the code and stay green.">answers/transcriptions.py:50: `removeOnFail` keeps finished jobs, and with them their ids. Tests run the code and stay green.
On a queue that remembers ids, enqueue the work, let it finish or fail, enqueue it again, and assert that it runs a second time.
Rerun: redproof run --only 24e40aa47c -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="integer-job-id" tests="3" failures="2" errors="0" skipped="0">
    <testcase classname="redproof.integer-job-id" name="answers/emails.py EventEmails.set_reminder 44dafa0ff5" />
    <testcase classname="redproof.integer-job-id" name="answers/ids.py build_job_id a2c0d9b2f5">
      <failure type="unreached" message="The id builder stops refusing numbers. No test runs the code.">answers/ids.py:14: The id builder stops refusing numbers. No test runs the code.
Run this enqueue in a test against the real queue, or make the mock refuse numbers. Test that the id builder refuses a bare number.
Rerun: redproof run --only a2c0d9b2f5 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.integer-job-id" name="answers/transcriptions.py Transcriptions.request 815c9d05e7">
      <failure type="pinned" message="The job id `f&quot;stt-{recording_id}&quot;` loses its prefix, which leaves a number. Tests go red, but fail the same way on a harmless edit.">answers/transcriptions.py:46: The job id `f"stt-{recording_id}"` loses its prefix, which leaves a number. Tests go red, but fail the same way on a harmless edit.
Run this enqueue in a test against the real queue, or make the mock refuse numbers. Test that the id builder refuses a bare number.
Rerun: redproof run --only 815c9d05e7 -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="masked-failure" tests="4" failures="4" errors="0" skipped="0">
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.send_ticket 08c0001736">
      <failure type="missed" message="The job id gains a colon, and the queue's refusal is only logged. Tests run the code and stay green.">answers/emails.py:44: The job id gains a colon, and the queue's refusal is only logged. Tests run the code and stay green.
A test that only expects no error cannot see this. Use a queue that validates ids, and assert that the job is in it afterwards.
Rerun: redproof run --only 08c0001736 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.announce 777cc44821">
      <failure type="pinned" message="The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit.">answers/emails.py:56: The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit.
A test that only expects no error cannot see this. Use a queue that validates ids, and assert that the job is in it afterwards.
Rerun: redproof run --only 777cc44821 -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.set_reminder 7b806aed7d">
      <failure type="pinned" message="The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit.">answers/emails.py:66: The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit.
A test that only expects no error cannot see this. Use a queue that validates ids, and assert that the job is in it afterwards.
Rerun: redproof run --only 7b806aed7d -- tests/lenient</failure>
    </testcase>
    <testcase classname="redproof.masked-failure" name="answers/transcriptions.py Transcriptions.request 0d89fdc20e">
      <failure type="pinned" message="The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit.">answers/transcriptions.py:55: The job id gains a colon, and the queue's refusal is only logged. Tests go red, but fail the same way on a harmless edit.
A test that only expects no error cannot see this. Use a queue that validates ids, and assert that the job is in it afterwards.
Rerun: redproof run --only 0d89fdc20e -- tests/lenient</failure>
    </testcase>
  </testsuite>
  <testsuite name="changed-schedule-id" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="redproof.changed-schedule-id" name="answers/notifications.py Notifications.schedule_relay 2f76821027">
      <skipped>answers/notifications.py:35: The schedule `"outbox-relay"` is registered under another id. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="enqueue-before-commit" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="redproof.enqueue-before-commit" name="answers/notifications.py Notifications.answer ce5e091698">
      <skipped>answers/notifications.py:31: `self.relay_outbox` moves ahead of the commit. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="ignored-result" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="redproof.ignored-result" name="answers/notifications.py Notifications.relay_outbox cb1b39b499">
      <skipped>answers/notifications.py:40: The result of `self._enqueue` is no longer checked. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="lost-rollback" tests="2" failures="0" errors="0" skipped="2">
    <testcase classname="redproof.lost-rollback" name="answers/notifications.py Notifications.deliver cafdff7c9a">
      <skipped>answers/notifications.py:73: After a failure, `self._release_claim(question_id)` no longer undoes what was done. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.lost-rollback" name="answers/transcriptions.py Transcriptions.request 3e71e3eb03">
      <skipped>answers/transcriptions.py:54: After a failure, `self._set_status(recording_id, previous)` no longer undoes what was done. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="missing-await" tests="6" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.send_ticket bb402923c3" />
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.announce 84ac18eedd" />
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.set_reminder 85e260970c" />
    <testcase classname="redproof.missing-await" name="answers/notifications.py Notifications.schedule_relay c4b7089ab8" />
    <testcase classname="redproof.missing-await" name="answers/notifications.py Notifications._enqueue 9ce870def9" />
    <testcase classname="redproof.missing-await" name="answers/transcriptions.py Transcriptions.request ec9f9a2a17" />
  </testsuite>
  <testsuite name="retry-disabled" tests="4" failures="0" errors="0" skipped="4">
    <testcase classname="redproof.retry-disabled" name="answers/emails.py delivery_options 62386bcff0">
      <skipped>answers/emails.py:22: The job gets a single attempt, where `attempts` was `3`. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.retry-disabled" name="answers/notifications.py Notifications._enqueue 1b69fb7efc">
      <skipped>answers/notifications.py:51: The job gets a single attempt, where `attempts` was `3`. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.retry-disabled" name="answers/transcriptions.py Transcriptions.request 640778d89c">
      <skipped>answers/transcriptions.py:47: The job gets a single attempt, where `attempts` was `2`. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.retry-disabled" name="answers/worker.py create_worker.process ef642d0c0f">
      <skipped>answers/worker.py:29: The job counts as done, since its processor logs and returns where it raised. No test runs the code. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="silent-failure" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="redproof.silent-failure" name="answers/notifications.py Notifications._enqueue ff62dd0f05">
      <skipped>answers/notifications.py:55: The handler no longer calls `self.alerts.capture_exception`. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="swallowed-error" tests="2" failures="0" errors="0" skipped="2">
    <testcase classname="redproof.swallowed-error" name="answers/emails.py EventEmails.register bc31a3e64c">
      <skipped>answers/emails.py:38: The handler for `IntegrityError` logs and returns where it raised. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.swallowed-error" name="answers/notifications.py Notifications.deliver 96fa49f1b8">
      <skipped>answers/notifications.py:74: The handler for every error logs and returns where it raised. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="unclaimed-work" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="redproof.unclaimed-work" name="answers/notifications.py Notifications.deliver 210b0a542f">
      <skipped>answers/notifications.py:63: The claim no longer depends on `notified = 0`. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
  </testsuite>
  <testsuite name="unknown-task" tests="6" failures="0" errors="0" skipped="3">
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.send_ticket 70e286baaf" />
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.announce 1965e3c52a">
      <skipped>answers/emails.py:57: The task `"send-email"` is enqueued under a name that no consumer has. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.set_reminder 1e0e1ecd20">
      <skipped>answers/emails.py:67: The task `"send-email"` is enqueued under a name that no consumer has. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unknown-task" name="answers/notifications.py Notifications.schedule_relay dc44ff9efb">
      <skipped>answers/notifications.py:35: The task `"relay-outbox"` is enqueued under a name that no consumer has. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unknown-task" name="answers/notifications.py Notifications._enqueue 9e2e0ed59d" />
    <testcase classname="redproof.unknown-task" name="answers/transcriptions.py Transcriptions.request faf47c924a" />
  </testsuite>
  <testsuite name="unserialisable-payload" tests="5" failures="0" errors="0" skipped="5">
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.send_ticket 7800c5c7db">
      <skipped>answers/emails.py:46: The payload gains a value that BullMQ for Node cannot serialise. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.announce 52330f18bc">
      <skipped>answers/emails.py:58: The payload gains a value that BullMQ for Node cannot serialise. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.set_reminder 53a8c4d6d0">
      <skipped>answers/emails.py:68: The payload gains a value that BullMQ for Node cannot serialise. Tests run the code and stay green. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unserialisable-payload" name="answers/notifications.py Notifications._enqueue 2e452c870f">
      <skipped>answers/notifications.py:50: The payload gains a value that BullMQ for Node cannot serialise. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
    <testcase classname="redproof.unserialisable-payload" name="answers/transcriptions.py Transcriptions.request 573832cfea">
      <skipped>answers/transcriptions.py:44: The payload gains a value that BullMQ for Node cannot serialise. Tests go red, but fail the same way on a harmless edit. (not gated)</skipped>
    </testcase>
  </testsuite>
</testsuites>
