name: Set up Weft
description: Gives the job an OpenCL device on the runner's CPU, and the weft command

inputs:
  as:
    description: A GPU to stand in for, as gpu, a profile such as nvidia, or a file of clinfo's output
    default: ''
  cache-key:
    description: Keeps apart the kernel caches of a matrix's jobs
    default: ''

runs:
  using: composite
  steps:
    - id: weft
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/github/step" identify'

    # Saved at once, since actions/cache alone saves nothing from a job that fails.
    - id: build
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.weft.outputs.folder }}/installed
        key: weft-build-${{ steps.weft.outputs.key }}
    - if: steps.build.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/github/step" build'
    - if: steps.build.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.weft.outputs.folder }}/installed
        key: weft-build-${{ steps.weft.outputs.key }}

    # An entry cannot be changed, so each run saves its own, and starts from the latest.
    - uses: actions/cache@v4
      with:
        path: ${{ steps.weft.outputs.folder }}/kernels
        key: weft-kernels-${{ steps.weft.outputs.key }}-${{ github.job }}-${{ inputs.cache-key }}-${{ github.run_id }}
        restore-keys: weft-kernels-${{ steps.weft.outputs.key }}-${{ github.job }}-${{ inputs.cache-key }}-

    - shell: bash
      env:
        STAND_IN: ${{ inputs.as }}
      run: '"$GITHUB_ACTION_PATH/packaging/github/step" register'
