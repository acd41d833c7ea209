# Add to .gitlab-ci.yml. The job's container must be allowed to create user namespaces, as a privileged one is.
# To comment and to accept, set the masked variable GITLAB_TOKEN to a project access token: role Reporter, scope `api`.
review:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  variables:
    GIT_DEPTH: 0
    TFMATRIX_CACHE_DIR: $CI_PROJECT_DIR/.cache/tfmatrix # GitLab caches only what is inside the project
  cache:
    key: tfmatrix
    paths: [.cache/tfmatrix/store]
    when: always
  script:
    # Name the repository that you get tfmatrix from, and one of its commits.
    - pip install "git+https://github.com/OWNER/tfmatrix@COMMIT"
    # Only a merged results pipeline has the first, and there the working tree holds the target's commits too.
    - BASE="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - rm -rf tfmatrix-review # so that the change cannot bring results of its own
    - env -u GITLAB_TOKEN tfmatrix review --base "$BASE" --runner local --out tfmatrix-review || true
    # This gives the verdict: the review's, without what a comment on the merge request accepts.
    - tfmatrix report tfmatrix-review --out tfmatrix-review --comment >/dev/null
  artifacts:
    when: always
    paths: [tfmatrix-review]
