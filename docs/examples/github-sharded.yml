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
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -e ".[test]" "$REDPROOF"
      - name: Judge one shard, and leave the gate (exit 1) to the merge
        run: redproof run --generic --shard ${{ matrix.shard }}/4 --baseline redproof-baseline.json || test $? -eq 1
      - uses: actions/upload-artifact@v5
        with:
          name: shard-${{ matrix.shard }}
          path: reports/redproof/results.json

  gate:
    needs: shard
    # A skipped job would count as passed. This one runs, and fails on the missing shard.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install "$REDPROOF"
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
      - run: redproof merge shards/* --out reports/redproof --baseline redproof-baseline.json --fail-under 80
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: redproof
          path: reports/redproof/
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('reports/redproof/results.sarif') != '' }}
        with:
          sarif_file: reports/redproof/results.sarif
