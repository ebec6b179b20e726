# Save as .github/workflows/site.yml, in a repository that has crawlmap among its devDependencies and whose
# `npm run build` writes the site to dist/. In the repository's settings, set the source of Pages to "GitHub Actions".
# A pull request is checked against the last build of main, and main is deployed with its sitemaps.
name: Site

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  push:
    branches: [main]
  # GitHub deletes a cache that has not been used for seven days, and the pages' dates would go with it.
  schedule:
    - cron: "17 3 * * 1,4"
  workflow_dispatch:
    inputs:
      force:
        description: Publish although many pages have gone
        type: boolean

concurrency: site-${{ github.ref }}

permissions:
  contents: read

env:
  PUBLIC_URL: https://example.com/

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - run: npm run build

      # A cache entry never changes, so each run of main saves a new one, and every run restores the newest.
      - uses: actions/cache/restore@v6
        with:
          path: .crawlmap
          key: crawlmap-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: crawlmap-

      # Give a pull request the label "removes pages" if that is meant.
      - name: Check for broken links and lost pages
        if: github.event_name == 'pull_request'
        env:
          FAIL_ON: ${{ contains(github.event.pull_request.labels.*.name, 'removes pages') && 'broken' || 'broken,lost' }}
        run: npx --no -- crawlmap ./dist --public-url "$PUBLIC_URL" --storage .crawlmap --dry-run --fail-on "$FAIL_ON"

      - name: Add the sitemaps
        if: github.event_name != 'pull_request'
        run: npx --no -- crawlmap ./dist --public-url "$PUBLIC_URL" --storage .crawlmap ${{ inputs.force && '--force' || '' }}

      # Also after a run that was held back: the guard counts those.
      - uses: actions/cache/save@v6
        if: always() && github.event_name != 'pull_request'
        with:
          path: .crawlmap
          key: crawlmap-${{ github.run_id }}-${{ github.run_attempt }}

      - uses: actions/upload-pages-artifact@v5
        if: github.event_name != 'pull_request'
        with:
          path: dist
          include-hidden-files: true

  deploy:
    if: github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-latest
    environment: github-pages
    permissions:
      pages: write
      id-token: write
    steps:
      - uses: actions/deploy-pages@v5
