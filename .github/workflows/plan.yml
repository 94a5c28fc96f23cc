# Needs no credentials, so it also runs for forks.
name: Plan

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

jobs:
  plan:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install --no-compile -r requirements.txt
      - run: .github/scripts/plan-summary.sh "$BASE" >>"$GITHUB_STEP_SUMMARY"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          # An edit that replaces, removes or shrinks a pool needs the label.
          FAIL_ON: ${{ !contains(github.event.pull_request.labels.*.name, 'allow-node-loss') && 'loss' || '' }}
