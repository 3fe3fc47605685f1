# Copy to .github/workflows/, and replace OWNER/amicus@REF with your copy of amicus at a tag or commit.
name: Council review

on:
  pull_request:
    # A change of the base branch comes as edited. It changes the diff with no push, and the old pass must not stand.
    types: [opened, synchronize, reopened, ready_for_review, edited]

permissions:
  # GitHub resolves a thread only for a token with this. With read, a fixed issue's thread is only labelled.
  contents: write
  pull-requests: write
  security-events: write

# A new push stops the run that it makes stale, and with it the spending. An edit waits its turn.
concurrency:
  group: council-review-${{ github.event.pull_request.number }}
  cancel-in-progress: ${{ github.event.action != 'edited' }}

jobs:
  review:
    if: ${{ !github.event.pull_request.draft }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      # With no key the action skips, and GitHub counts a skip as a pass.
      - name: Fail when there is no key to review with
        run: test "$HAS_KEY" = true
        env:
          HAS_KEY: ${{ secrets.OPENROUTER_API_KEY != '' }}
      # There is no checkout: the action reads the diff through GitHub's API.
      - uses: OWNER/amicus@REF
        with:
          models: gpt,gemini,deepseek
          max_cost: '2.00'
        env:
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }}
