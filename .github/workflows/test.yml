name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      # Pinned, since each new clippy brings new warnings.
      - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      - run: npm test
