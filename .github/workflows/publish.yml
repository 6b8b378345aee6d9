# Pushing a tag such as v1.2.3 stages that version on npm, where a maintainer then approves it.
# npm trusts this file by its name, and no token is involved. See docs/releasing.md.
name: Publish

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check the tag against package.json
        run: |
          expected="v$(jq -r .version package.json)"
          if [ "$GITHUB_REF_NAME" != "$expected" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json says $expected."
            exit 1
          fi

  test:
    needs: version
    uses: ./.github/workflows/ci.yml

  stage:
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: "24"
          package-manager-cache: false # A release must not use a cache that another run wrote.
      - run: npm install --global npm@12
      - run: npm ci --ignore-scripts
      - name: Set the repository URL, which provenance must match
        run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - name: Stage the version
        run: |
          case "$GITHUB_REF_NAME" in
            *-*) channel=next ;;
            *) channel=latest ;;
          esac
          npm stage publish --access public --tag "$channel"
