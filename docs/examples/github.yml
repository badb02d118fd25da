# Save as .github/workflows/redproof.yml, and put the URL of redproof's repository in REDPROOF.
name: redproof

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  REDPROOF: git+https://example.com/OWNER/redproof.git

jobs:
  redproof:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # --since needs the history
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - name: Install the project, its test tools and redproof
        run: pip install -e ".[test]" uv && uv tool install --python 3.14 "$REDPROOF"
      - name: Judge what a pull request can affect, and everything on main
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: redproof run --python "$(which python)" --baseline redproof-baseline.json ${BASE:+--since "$BASE"}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: redproof
          path: reports/redproof/
