name: tfmatrix
description: Test a Terraform module across Terraform, OpenTofu and Google provider versions, with no cloud account
branding:
  icon: grid
  color: purple

inputs:
  path:
    description: A module's folder, for `tfmatrix check`, or a matrix file, for `tfmatrix run`
    default: .
  base:
    description: The branch, tag or commit that a change starts from. With it, the action runs `tfmatrix review` on `path`
    default: ""
  token:
    description: Posts a review as a comment, and reads the comments that accept a break. Leave it empty for neither
    default: ${{ github.token }}
  options:
    description: More options for that command, quoted as for a shell
    default: ""

outputs:
  report:
    description: The folder that holds results.json, compatibility.md, index.html, junit.xml, badge.svg and a review's review.md
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false

    # That Python finds libpython by itself only in the tool cache of GitHub's own machines.
    - id: install
      name: Install tfmatrix
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        echo "libraries=$LD_LIBRARY_PATH" >>"$GITHUB_OUTPUT"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/tfmatrix-venv"
        "$RUNNER_TEMP/tfmatrix-venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - id: caches
      name: Choose the caches
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OPTIONS: ${{ inputs.options }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
      run: |
        "$RUNNER_TEMP/tfmatrix-venv/bin/python" -I "$GITHUB_ACTION_PATH/automation/action.py" caches

    - id: restore
      if: steps.caches.outputs.restore
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/tfmatrix-cache/store
        key: tfmatrix-${{ runner.arch }}-${{ github.job }}-

    - id: restore-results
      if: steps.caches.outputs.results
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/tfmatrix-cache/results
        key: tfmatrix-results-${{ runner.arch }}-${{ github.job }}-${{ steps.caches.outputs.results }}-

    - id: run
      name: Run tfmatrix
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OPTIONS: ${{ inputs.options }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        TFMATRIX_CACHE_DIR: ${{ runner.temp }}/tfmatrix-cache
      run: |
        "$RUNNER_TEMP/tfmatrix-venv/bin/python" -I "$GITHUB_ACTION_PATH/automation/action.py" run

    # Only this step sees the token, and it reads nothing but the results. Where there are any, it gives the verdict.
    - name: Report
      if: ${{ !cancelled() && steps.run.outputs.report }}
      shell: bash
      env:
        CODE: ${{ steps.run.outputs.code }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_BASE: ${{ inputs.base }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        REPORT: ${{ steps.run.outputs.report }}
      run: |
        "$RUNNER_TEMP/tfmatrix-venv/bin/python" -I "$GITHUB_ACTION_PATH/automation/action.py" report

    # The key names the binaries, so the store is saved only when they have changed.
    - if: >-
        !cancelled() && steps.caches.outputs.save && steps.run.outputs.store &&
        !endsWith(steps.restore.outputs.cache-matched-key, steps.run.outputs.store)
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/tfmatrix-cache/store
        key: tfmatrix-${{ runner.arch }}-${{ github.job }}-${{ steps.run.outputs.store }}

    - if: >-
        !cancelled() && steps.caches.outputs.results && steps.run.outputs.results &&
        !endsWith(steps.restore-results.outputs.cache-matched-key, steps.run.outputs.results)
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/tfmatrix-cache/results
        key: tfmatrix-results-${{ runner.arch }}-${{ github.job }}-${{ steps.caches.outputs.results }}-${{ steps.run.outputs.results }}
