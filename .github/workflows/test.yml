name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0  # the tests run the released commits too
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/gpufleet/tools
          key: tools-${{ hashFiles('requirements.txt', 'gpufleet/sandbox/tools.py') }}
      - run: sudo apt-get update && sudo apt-get install -y prometheus  # for promtool
      - run: make lint
      - run: make test
      - run: make test-slow
