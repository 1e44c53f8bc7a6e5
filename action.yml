name: tc ci
description: Runs a script, or reads a log, and says in the job summary and in annotations why it failed.

inputs:
  run:
    description: A bash script. Its output and exit status are passed on, and it is summarised if it fails.
  log:
    description: In place of `run`, logs to summarise, one path a line. Each may be plain, gzipped or a zip.
  baseline:
    description: The log of a passing run. What it printed too is noise.
  filter:
    description: The path of a filter to apply, such as one written by `tc filters learn`.
  budget:
    description: Tokens for context.
  working-directory:
    description: Where to run the script and to find the files.
    default: .
  binary:
    description: The path of a tc to use. Without it, tc is built from this action's checkout, with npm or Bun.

runs:
  using: composite
  # Inputs reach the scripts only as variables, so that no value can become code.
  steps:
    - if: inputs.binary == ''
      shell: bash
      run: |
        [ -x "$RUNNER_TEMP/tc/bin/tokcut" ] || sh "$GITHUB_ACTION_PATH/install.sh" --from-source --prefix "$RUNNER_TEMP/tc"
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_RUN: ${{ inputs.run }}
        INPUT_LOG: ${{ inputs.log }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FILTER: ${{ inputs.filter }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: |
        if [ -n "$INPUT_RUN" ] && [ -z "$INPUT_LOG" ]; then
          subject=(-- bash -e -o pipefail -c "$INPUT_RUN")
        elif [ -n "$INPUT_LOG" ] && [ -z "$INPUT_RUN" ]; then
          subject=()
          while IFS= read -r path; do
            case $path in
              "") ;;
              -*) subject+=("./$path") ;;
              *) subject+=("$path") ;;
            esac
          done <<<"$INPUT_LOG"
        else
          echo "::error::Give the tc action either run or log."
          exit 2
        fi
        exec "${INPUT_BINARY:-$RUNNER_TEMP/tc/bin/tokcut}" ci --format github --summary="$GITHUB_STEP_SUMMARY" \
          --baseline="$INPUT_BASELINE" --filter="$INPUT_FILTER" --budget="$INPUT_BUDGET" "${subject[@]}"
