# Hooks for https://pre-commit.com. They run the amicus on your PATH, with your own keys and bench.
- id: amicus-review
  name: amicus review
  description: Has a council of models review what is staged for this commit.
  entry: amicus review --staged
  args: [--quick, --fail-on, major]
  language: system
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.2.0

- id: amicus-review-push
  name: amicus review of the push
  description: Has a council of models review the commits that are being pushed.
  # pre-commit names no range when a whole history is pushed.
  entry: >-
    sh -c 'exec amicus review --range
    "${PRE_COMMIT_FROM_REF:-0000000}..${PRE_COMMIT_TO_REF:-$PRE_COMMIT_LOCAL_BRANCH}" "$@"' --
  args: [--fail-on, major]
  language: system
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.2.0
