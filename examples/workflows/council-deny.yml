# Lets someone with write access dismiss an issue with /amicus deny <reason>. It runs the failed review again, which
# then passes without calling a model. Copy it to .github/workflows/ beside council-review.yml. It needs no key.
name: Council denial

on:
  pull_request_review_comment:
    types: [created]
  issue_comment:
    types: [created]

permissions:
  actions: write
  contents: read
  pull-requests: read

jobs:
  # Never give this job the name of the required check: a skipped job counts as passed.
  deny:
    if: ${{ (github.event.pull_request || github.event.issue.pull_request) && contains(github.event.comment.body, '/amicus deny') }}
    runs-on: ubuntu-latest
    # It waits for a review that is still running.
    timeout-minutes: 50
    steps:
      - uses: OWNER/amicus@REF
