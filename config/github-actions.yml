# Save as .github/workflows/sitemap.yml, in a repository that has crawlmap among its devDependencies and the
# whole site in public/. In the repository's settings, set the source of Pages to "GitHub Actions".
name: Sitemap

on:
  schedule:
    - cron: "17 3 * * *"
  push:
    branches: [main]
  workflow_dispatch:

concurrency: sitemap

permissions:
  contents: write
  pages: write
  id-token: write

jobs:
  sitemap:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci

      # A cache entry never changes, so each run saves a new one and restores the newest.
      - uses: actions/cache/restore@v6
        with:
          path: storage
          key: crawlmap-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: crawlmap-

      # After a push the site that is served is still the old one, so that run only deploys.
      - if: github.event_name != 'push'
        run: npx --no -- crawlmap https://example.com/ --out public --storage storage

      # Also after a run that failed or was held back: the guard counts those.
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: storage
          key: crawlmap-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Commit the files that changed
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email 'github-actions[bot]@users.noreply.github.com'
          git add public
          git diff --cached --quiet || { git commit -m 'Update the sitemap' && git push; }

      # A commit that a workflow pushes starts no Pages build, so the workflow deploys.
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
          include-hidden-files: true
      - uses: actions/deploy-pages@v5
