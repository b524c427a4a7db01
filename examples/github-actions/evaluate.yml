# Copy to .github/workflows/evaluate.yml in a repository that holds a brain.
# It expects a requirements.txt that installs belote-rl, pinned so that the gate does not move.
name: Evaluate the brain

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read
  pull-requests: write # only for the comment

env:
  BRAIN: brain.onnx
  RULES: classique
  MIN_LEAD: "0" # points a deal over Tree

jobs:
  evaluate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip

      - name: Install
        run: pip install -r requirements.txt

      - name: Play against Tree
        run: |
          status=0
          belote-rl evaluate "$BRAIN" tree@1 --rules "$RULES" --seed 1 \
            --min-lead "$MIN_LEAD" --sequential --pairs 20000 \
            --out evaluation/report.json --junit evaluation/junit.xml \
            --markdown evaluation/summary.md || status=$?
          if [ "$status" -gt 1 ]; then
            echo "::error::The evaluation could not run (status $status). This says nothing about the brain's strength."
            exit "$status"
          fi
          cat evaluation/summary.md >> "$GITHUB_STEP_SUMMARY"
          if [ "$status" -eq 1 ]; then
            echo "::error::The brain was not shown to reach the required lead."
          fi
          exit "$status"

      # A pull request from a fork has a read-only token, so it gets the job summary alone.
      - name: Comment on the pull request
        if: >-
          !cancelled() && hashFiles('evaluation/summary.md') != ''
          && github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file evaluation/summary.md

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: evaluation
          path: evaluation/
