<?xml version="1.0" encoding="utf-8"?>
<testsuites name="redproof" tests="53" failures="0" errors="0">
  <testsuite name="gate" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.gate" name="the run is whole and meets its threshold" />
  </testsuite>
  <testsuite name="colon-job-id" tests="4" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.colon-job-id" name="answers/emails.py EventEmails.send_ticket 18d406ea9b" />
    <testcase classname="redproof.colon-job-id" name="answers/ids.py build_job_id 0f935af330" />
    <testcase classname="redproof.colon-job-id" name="answers/ids.py build_job_id 37d97d3c0d" />
    <testcase classname="redproof.colon-job-id" name="answers/transcriptions.py Transcriptions.request fc2b5a5350" />
  </testsuite>
  <testsuite name="swallowed-catch" tests="5" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.send_ticket 5e6b3312e7" />
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.announce a8b7d7599e" />
    <testcase classname="redproof.swallowed-catch" name="answers/emails.py EventEmails.set_reminder 70dc398085" />
    <testcase classname="redproof.swallowed-catch" name="answers/notifications.py Notifications.schedule_relay 344b318cfd" />
    <testcase classname="redproof.swallowed-catch" name="answers/transcriptions.py Transcriptions.request dd9712089c" />
  </testsuite>
  <testsuite name="fixed-job-id" tests="6" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.send_ticket 16fda5d45b" />
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.announce 1df5f31c53" />
    <testcase classname="redproof.fixed-job-id" name="answers/emails.py EventEmails.set_reminder 40ed0f060d" />
    <testcase classname="redproof.fixed-job-id" name="answers/notifications.py Notifications._enqueue 07914e884d" />
    <testcase classname="redproof.fixed-job-id" name="answers/transcriptions.py Transcriptions.request ee5840e6a0" />
    <testcase classname="redproof.fixed-job-id" name="answers/transcriptions.py Transcriptions.request 24e40aa47c" />
  </testsuite>
  <testsuite name="integer-job-id" tests="3" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.integer-job-id" name="answers/emails.py EventEmails.set_reminder 44dafa0ff5" />
    <testcase classname="redproof.integer-job-id" name="answers/ids.py build_job_id a2c0d9b2f5" />
    <testcase classname="redproof.integer-job-id" name="answers/transcriptions.py Transcriptions.request 815c9d05e7" />
  </testsuite>
  <testsuite name="masked-failure" tests="4" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.send_ticket 08c0001736" />
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.announce 777cc44821" />
    <testcase classname="redproof.masked-failure" name="answers/emails.py EventEmails.set_reminder 7b806aed7d" />
    <testcase classname="redproof.masked-failure" name="answers/transcriptions.py Transcriptions.request 0d89fdc20e" />
  </testsuite>
  <testsuite name="changed-schedule-id" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.changed-schedule-id" name="answers/notifications.py Notifications.schedule_relay 2f76821027" />
  </testsuite>
  <testsuite name="enqueue-before-commit" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.enqueue-before-commit" name="answers/notifications.py Notifications.answer ce5e091698" />
  </testsuite>
  <testsuite name="ignored-result" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.ignored-result" name="answers/notifications.py Notifications.relay_outbox cb1b39b499" />
  </testsuite>
  <testsuite name="lost-rollback" tests="2" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.lost-rollback" name="answers/notifications.py Notifications.deliver cafdff7c9a" />
    <testcase classname="redproof.lost-rollback" name="answers/transcriptions.py Transcriptions.request 3e71e3eb03" />
  </testsuite>
  <testsuite name="missing-await" tests="6" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.send_ticket bb402923c3" />
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.announce 84ac18eedd" />
    <testcase classname="redproof.missing-await" name="answers/emails.py EventEmails.set_reminder 85e260970c" />
    <testcase classname="redproof.missing-await" name="answers/notifications.py Notifications.schedule_relay c4b7089ab8" />
    <testcase classname="redproof.missing-await" name="answers/notifications.py Notifications._enqueue 9ce870def9" />
    <testcase classname="redproof.missing-await" name="answers/transcriptions.py Transcriptions.request ec9f9a2a17" />
  </testsuite>
  <testsuite name="retry-disabled" tests="4" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.retry-disabled" name="answers/emails.py delivery_options 62386bcff0" />
    <testcase classname="redproof.retry-disabled" name="answers/notifications.py Notifications._enqueue 1b69fb7efc" />
    <testcase classname="redproof.retry-disabled" name="answers/transcriptions.py Transcriptions.request 640778d89c" />
    <testcase classname="redproof.retry-disabled" name="answers/worker.py create_worker.process ef642d0c0f" />
  </testsuite>
  <testsuite name="silent-failure" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.silent-failure" name="answers/notifications.py Notifications._enqueue ff62dd0f05" />
  </testsuite>
  <testsuite name="swallowed-error" tests="2" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.swallowed-error" name="answers/emails.py EventEmails.register bc31a3e64c" />
    <testcase classname="redproof.swallowed-error" name="answers/notifications.py Notifications.deliver 96fa49f1b8" />
  </testsuite>
  <testsuite name="unclaimed-work" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.unclaimed-work" name="answers/notifications.py Notifications.deliver 210b0a542f" />
  </testsuite>
  <testsuite name="unknown-task" tests="6" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.send_ticket 70e286baaf" />
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.announce 1965e3c52a" />
    <testcase classname="redproof.unknown-task" name="answers/emails.py EventEmails.set_reminder 1e0e1ecd20" />
    <testcase classname="redproof.unknown-task" name="answers/notifications.py Notifications.schedule_relay dc44ff9efb" />
    <testcase classname="redproof.unknown-task" name="answers/notifications.py Notifications._enqueue 9e2e0ed59d" />
    <testcase classname="redproof.unknown-task" name="answers/transcriptions.py Transcriptions.request faf47c924a" />
  </testsuite>
  <testsuite name="unserialisable-payload" tests="5" failures="0" errors="0" skipped="0">
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.send_ticket 7800c5c7db" />
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.announce 52330f18bc" />
    <testcase classname="redproof.unserialisable-payload" name="answers/emails.py EventEmails.set_reminder 53a8c4d6d0" />
    <testcase classname="redproof.unserialisable-payload" name="answers/notifications.py Notifications._enqueue 2e452c870f" />
    <testcase classname="redproof.unserialisable-payload" name="answers/transcriptions.py Transcriptions.request 573832cfea" />
  </testsuite>
</testsuites>
