# A long run spread over four machines. Put the URL of redproof's repository in REDPROOF.
name: redproof-sharded

on:
  push:
    branches: [main]

permissions:
  contents: read

env:
  REDPROOF: git+https://example.com/OWNER/redproof.git

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: pip install -e ".[test]" uv && uv tool install --python 3.14 "$REDPROOF"
      - name: Judge one shard, and leave the gate (exit 1) to the merge
        run: redproof run --python "$(which python)" --generic --shard ${{ matrix.shard }}/4 --baseline redproof-baseline.json --fail-under 80 || test $? -eq 1
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: reports/redproof/results.json

  gate:
    needs: shard
    # A skipped job would count as passed. This one runs, and fails on the missing shard.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      actions: read # the SARIF upload needs it in a private repository
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: pip install uv && uv tool install --python 3.14 "$REDPROOF"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: redproof merge shards/* --out reports/redproof
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: redproof
          path: reports/redproof/
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('reports/redproof/results.sarif') != '' }}
        with:
          sarif_file: reports/redproof/results.sarif
