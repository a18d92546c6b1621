name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./
      - name: Compare the tag with the version
        run: |
          version=$(weft --version | cut -d ' ' -f 2)
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::meson.build has version $version, so the tag must be v$version"
            exit 1
          fi
      - name: Make the packages
        run: |
          make dist wheel
          scripts/setup deb
          # The maintainer is whoever made the tagged commit, unless the repository names another.
          DEBEMAIL=${DEBEMAIL:-$(git log -1 --format='%an <%ae>')} packaging/deb build/portable
          mv build/portable/packages/*.deb build/packages
        env:
          DEBEMAIL: ${{ vars.DEBEMAIL }}
      - name: Draft the release
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes build/packages/*
        env:
          GH_TOKEN: ${{ github.token }}
