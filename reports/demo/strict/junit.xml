<?xml version="1.0" encoding="utf-8"?>
<testsuites name="redproof" tests="53" failures="0" errors="0">
  <testsuite name="gate" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.gate" name="the run is whole and meets its threshold" />
  </testsuite>
  <testsuite name="colon-job-id" tests="4" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.colon-job-id" name="answers/emails.py EventEmails.send_ticket 4b5c990df0" />
    <testcase classname="redproof.colon-job-id" name="answers/ids.py build_job_id 2166fb6f5e" />
    <testcase classname="redproof.colon-job-id" name="answers/ids.py build_job_id e9058587b8" />
    <testcase classname="redproof.colon-job-id" name="answers/transcriptions.py Transcriptions.request 5b794c87b5" />
  </testsuite>
  <testsuite name="swallowed-catch" tests="5" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.send_ticket 3dbdefad52" />
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.announce 2800728c96" />
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.set_reminder d52f083777" />
    <testcase classname="redproof.swallowed-catch" name="answers/notifications.py Notifications.schedule_relay f3315b2403" />
    <testcase classname="redproof.swallowed-catch" name="answers/transcriptions.py Transcriptions.request 51c5f084de" />
  </testsuite>
  <testsuite name="fixed-job-id" tests="6" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.send_ticket c00e0910a0" />
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.announce a8d2d6b30c" />
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.set_reminder 5c3fcbc418" />
    <testcase classname="redproof.fixed-job-id" name="answers/notifications.py Notifications._enqueue ac894de454" />
    <testcase classname="redproof.fixed-job-id" name="answers/transcriptions.py Transcriptions.request 366f1dbe5b" />
    <testcase classname="redproof.fixed-job-id" name="answers/transcriptions.py Transcriptions.request 3fee5c8f92" />
  </testsuite>
  <testsuite name="integer-job-id" tests="3" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.integer-job-id" name="answers/emails.py EventEmails.set_reminder 5b49e8c4d2" />
    <testcase classname="redproof.integer-job-id" name="answers/ids.py build_job_id 9ada9b850f" />
    <testcase classname="redproof.integer-job-id" name="answers/transcriptions.py Transcriptions.request 6be74c1dca" />
  </testsuite>
  <testsuite name="masked-failure" tests="4" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.send_ticket e1743cd5b1" />
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.announce 39c2d43dbc" />
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.set_reminder 436651b83c" />
    <testcase classname="redproof.masked-failure" name="answers/transcriptions.py Transcriptions.request 6b5da91fe6" />
  </testsuite>
  <testsuite name="enqueue-before-commit" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.enqueue-before-commit" name="answers/notifications.py Notifications.answer 18df351f13" />
  </testsuite>
  <testsuite name="changed-schedule-id" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.changed-schedule-id" name="answers/notifications.py Notifications.schedule_relay c419c1816b" />
  </testsuite>
  <testsuite name="ignored-result" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.ignored-result" name="answers/notifications.py Notifications.relay_outbox c189724c06" />
  </testsuite>
  <testsuite name="lost-rollback" tests="2" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.lost-rollback" name="answers/notifications.py Notifications.deliver 8fc4b1d945" />
    <testcase classname="redproof.lost-rollback" name="answers/transcriptions.py Transcriptions.request c167d82954" />
  </testsuite>
  <testsuite name="missing-await" tests="6" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.send_ticket ab69328d32" />
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.announce 6bf1aeba81" />
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.set_reminder 05386ca702" />
    <testcase classname="redproof.missing-await" name="answers/notifications.py Notifications.schedule_relay 11f6c3dd9d" />
    <testcase classname="redproof.missing-await" name="answers/notifications.py Notifications._enqueue 056e85af6b" />
    <testcase classname="redproof.missing-await" name="answers/transcriptions.py Transcriptions.request 01a8fe3cbf" />
  </testsuite>
  <testsuite name="retry-disabled" tests="4" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.retry-disabled" name="answers/emails.py delivery_options a9f09016de" />
    <testcase classname="redproof.retry-disabled" name="answers/notifications.py Notifications._enqueue fb3d7d5bd8" />
    <testcase classname="redproof.retry-disabled" name="answers/transcriptions.py Transcriptions.request 8ab47a5d1a" />
    <testcase classname="redproof.retry-disabled" name="answers/worker.py create_worker.process a252b20879" />
  </testsuite>
  <testsuite name="silent-failure" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.silent-failure" name="answers/notifications.py Notifications._enqueue a70cadb6b5" />
  </testsuite>
  <testsuite name="swallowed-error" tests="2" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.swallowed-error" name="answers/emails.py EventEmails.register 2ed5c0ca29" />
    <testcase classname="redproof.swallowed-error" name="answers/notifications.py Notifications.deliver 2db5bff24e" />
  </testsuite>
  <testsuite name="unclaimed-work" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.unclaimed-work" name="answers/notifications.py Notifications.deliver 4f247172dd" />
  </testsuite>
  <testsuite name="unknown-task" tests="6" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.send_ticket 91b2451c5a" />
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.announce 8cb80960ea" />
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.set_reminder 4c8ee1c0ed" />
    <testcase classname="redproof.unknown-task" name="answers/notifications.py Notifications.schedule_relay 47ad345043" />
    <testcase classname="redproof.unknown-task" name="answers/notifications.py Notifications._enqueue fece477fbd" />
    <testcase classname="redproof.unknown-task" name="answers/transcriptions.py Transcriptions.request 0364908617" />
  </testsuite>
  <testsuite name="unserialisable-payload" tests="5" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.send_ticket c7cf44d74b" />
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.announce 22742f9f80" />
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.set_reminder f838469885" />
    <testcase classname="redproof.unserialisable-payload" name="answers/notifications.py Notifications._enqueue cf68027081" />
    <testcase classname="redproof.unserialisable-payload" name="answers/transcriptions.py Transcriptions.request dfe7ef5031" />
  </testsuite>
</testsuites>
