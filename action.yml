name: amicus council review
description: Several models review a pull request's diff and check each other's findings. The pull request's code is never run.
branding:
  icon: users
  color: purple

inputs:
  # Generated from src/domain/options/table.ts: inputs
  exclude:
    description: Globs of files to leave out, one on each line.
  focus:
    description: What the reviewers should look at hardest.
  diff_cap_bytes:
    description: How much of the diff the models see. Over it, whole files are cut and the gate cannot pass.
  models:
    description: Two or more models, as aliases or ids, separated by commas. Set this or council, unless .amicus/config.json names a bench.
  council:
    description: A built-in bench, such as budget, in place of models.
  chair:
    description: The model that sums up. By default, the best-ranked seat.
  critic:
    description: One of the models, which is told to attack the material.
  lenses:
    description: One perspective for each seat.
  quick:
    description: One round of reviews and no chair; judges see only a lone finding that could fail the gate.
    default: "false"
  debate:
    description: Let a seat defend its disputed findings, and judges vote again.
    default: "false"
  fail_on:
    description: Fail the job on a recommended issue at this level or above (blocker, major or minor), or never (none). By default, the level in .amicus/config.json, or else blocker.
  thinking:
    description: "How hard the models think: none, minimal, low, medium, high, xhigh."
  max_cost:
    description: A hard ceiling on what the run spends, in US dollars.
    default: "2.00"
  timeout:
    description: Time limit for each model, in minutes; fractions are allowed (15).
  deadline:
    description: Time limit for the whole run, in minutes.
  cost_gate:
    description: Check prices before the launch (on); the ceiling holds either way.
  gateway:
    description: How to reach hosted models (auto).
  validate_model:
    description: Check model ids against the catalog (on).
  fallback:
    description: Use a cheaper model when one is rate-limited (off).
  # End of the generated part
  upload_sarif:
    description: Send the issues to code scanning, which needs the permission security-events write.
    default: "true"
  name:
    description: Names this review, which keeps its own summary, threads and memory. By default, the workflow, the job and its matrix values. Set it when one job uses the action twice.
  github_token:
    description: Reads the pull request, and writes the threads and the summary.
    default: ${{ github.token }}

outputs:
  outcome:
    description: One of passed, rejected, inconclusive, skipped and could-not-run.
    value: ${{ steps.review.outputs.outcome }}
  verdict:
    description: The chair's closing line, if there is one.
    value: ${{ steps.review.outputs.verdict }}
  run_dir:
    description: The run directory, with verdict.json and the reports.
    value: ${{ steps.review.outputs.run_dir }}
  sarif_file:
    description: The SARIF log.
    value: ${{ steps.review.outputs.sarif_file }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: 24
        package-manager-cache: false

    # No package's install script runs, because the provider keys are in this step's environment too.
    - name: Build amicus
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --ignore-scripts --include=dev
        npx --no tsx scripts/build.ts

    - name: Review the pull request
      id: review
      shell: bash
      working-directory: ${{ github.action_path }}
      run: exec node dist/action.js
      env:
        # Generated from src/domain/options/table.ts: env
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_FOCUS: ${{ inputs.focus }}
        INPUT_DIFF_CAP_BYTES: ${{ inputs.diff_cap_bytes }}
        INPUT_MODELS: ${{ inputs.models }}
        INPUT_COUNCIL: ${{ inputs.council }}
        INPUT_CHAIR: ${{ inputs.chair }}
        INPUT_CRITIC: ${{ inputs.critic }}
        INPUT_LENSES: ${{ inputs.lenses }}
        INPUT_QUICK: ${{ inputs.quick }}
        INPUT_DEBATE: ${{ inputs.debate }}
        INPUT_FAIL_ON: ${{ inputs.fail_on }}
        INPUT_THINKING: ${{ inputs.thinking }}
        INPUT_MAX_COST: ${{ inputs.max_cost }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_DEADLINE: ${{ inputs.deadline }}
        INPUT_COST_GATE: ${{ inputs.cost_gate }}
        INPUT_GATEWAY: ${{ inputs.gateway }}
        INPUT_VALIDATE_MODEL: ${{ inputs.validate_model }}
        INPUT_FALLBACK: ${{ inputs.fallback }}
        # End of the generated part
        INPUT_UPLOAD_SARIF: ${{ inputs.upload_sarif }}
        INPUT_NAME: ${{ inputs.name }}
        AMICUS_JOB_MATRIX: ${{ toJSON(matrix) }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github_token }}

    - name: Keep the run directory
      if: ${{ !cancelled() && steps.review.outputs.run_dir != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: council-${{ steps.review.outputs.run_id }}
        path: ${{ steps.review.outputs.run_dir }}
