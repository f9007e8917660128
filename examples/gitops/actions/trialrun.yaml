# For .github/workflows. It needs no cluster and no secret, and its token can only read.
name: Trialrun
on: pull_request
permissions: { contents: read }
concurrency:
  group: trialrun-${{ github.event.number }}
  cancel-in-progress: true

jobs:
  try:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          path: app
          ref: ${{ github.event.pull_request.head.sha }}
          # The merge base must be in the clone.
          fetch-depth: 0
          persist-credentials: false
      # No package is published, so name your copy of Trialrun, and pin a commit.
      - uses: actions/checkout@v4
        with: { repository: acme/trialrun, ref: main, path: trialrun, persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 24 }
      - name: Install Trialrun
        working-directory: trialrun
        # Ubuntu forbids the user namespaces that bubblewrap needs.
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          npm run setup
      - name: Try the pull request
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          node trialrun/dist/cli/main.js run app --base "$BASE" --head HEAD --out out || verdict=$?
          cat out/comment.md >>"$GITHUB_STEP_SUMMARY"
          exit "${verdict:-0}"
      - if: always()
        uses: actions/upload-artifact@v4
        with: { name: trialrun, path: out }
