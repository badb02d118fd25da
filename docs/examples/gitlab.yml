# Add to .gitlab-ci.yml, and put the URL of redproof's repository in REDPROOF.
redproof:
  image: python:3.15
  variables:
    REDPROOF: git+https://example.com/OWNER/redproof.git
    GIT_DEPTH: "0" # --since needs the history
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - pip install -e ".[test]" uv
    - UV_TOOL_BIN_DIR=/usr/local/bin uv tool install --python 3.14 "$REDPROOF"
    # What a merge request can affect, and everything on the default branch.
    - BASE="${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}"
    - redproof run --python "$(which python)" --baseline redproof-baseline.json ${BASE:+--since "$BASE"}
  artifacts:
    when: always
    expose_as: redproof report
    paths:
      - reports/redproof/index.html
    reports:
      junit: reports/redproof/junit.xml
