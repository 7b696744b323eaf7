name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    outputs:
      platforms: ${{ steps.platforms.outputs.list }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The new commit of the branch `release` follows the last one.
      - uses: ./.github/actions/setup
      - uses: mamba-org/setup-micromamba@v2
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - name: List the platforms, each with the runner that can load its binary
        id: platforms
        run: |
          list=$(jq -nc '[inputs | .release + {platform: (input_filename | split("/")[1])}]' npm/*/package.json)
          echo "list=$list" >>"$GITHUB_OUTPUT"
      - name: Build the tarball and the branch
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          npm run release -- --branch
          git bundle create dist/release.bundle release
      - name: Record the ranking that each platform must give
        run: node scripts/release/rank.ts target/package dist/expected.txt
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  load:
    name: load ${{ matrix.platform }}
    needs: build
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.build.outputs.platforms) }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: sh
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        if: ${{ !matrix.container }}
        with:
          node-version: '24'
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - name: Search with this platform's binary alone
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          tar -xzf dist/*.tgz
          find package/npm -name '*.node' ! -path "*/$PLATFORM/*" -exec rm {} +
          node scripts/release/rank.ts package actual.txt
          diff dist/expected.txt actual.txt

  publish:
    needs: [test, load]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - name: Push the branch and attach the tarball
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git fetch dist/release.bundle release:release
          git push origin release
          gh release create "$GITHUB_REF_NAME" dist/*.tgz --verify-tag --generate-notes
