# Reviews each merge request, and shows the issues in its Code Quality widget.
# It needs two CI/CD variables: a masked OPENROUTER_API_KEY, and AMICUS_PACKAGE, the git URL or tarball to install.
amicus:
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    # From outside the checkout, so that the merge request's own .npmrc has no say.
    - (cd /tmp && npm install --global "$AMICUS_PACKAGE")
    - >
      amicus review --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --models gemini,gpt,deepseek
      --fail-on major --max-cost 1 --out-dir amicus-run
  # This also runs after a gate that did not pass.
  after_script:
    - if [ -f amicus-run/verdict.json ]; then amicus council report amicus-run/verdict.json --gitlab > code-quality.json; fi
  artifacts:
    when: always
    paths: [amicus-run/report.html]
    reports:
      codequality: code-quality.json
