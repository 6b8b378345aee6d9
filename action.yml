name: GPU occupancy gate
description: Fails when a kernel's occupancy drops or it spills more, and writes the job's summary.
branding:
  icon: cpu
  color: green

inputs:
  paths:
    description: Build logs, binaries, profiles or directories, one per line.
    required: true
  config:
    description: The config file. By default gpu-occupancy.json, if there is one.
  baseline:
    description: A baseline to compare with.
  save-baseline:
    description: Where to write a baseline, unless the gate fails.
  devices:
    description: The GPUs whose code is evaluated, one per line.
  filter:
    description: A query that selects the kernels.
  block-size:
    description: The block size of kernels that have no other.
  dynamic-shared:
    description: Their dynamic shared memory.
  min-occupancy:
    description: Fail below this occupancy, in percent.
  max-spills:
    description: Fail above this many spills; 0 allows none.
  allow-unknown:
    description: With true, only warn about what cannot be evaluated.
    default: "false"
  working-directory:
    description: The directory that all paths are relative to.
    default: .

outputs:
  passed:
    description: Whether the gate passed, as true or false.
    value: ${{ steps.gate.outputs.passed }}
  report:
    description: The path of the summary in Markdown, to post as a comment.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - name: Install gpu-occupancy
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --omit=dev --ignore-scripts --no-audit --no-fund

    # The inputs are passed as environment variables, so that none of them is ever run as part of the script.
    - id: gate
      name: Check occupancy
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PATHS: ${{ inputs.paths }}
        CONFIG: ${{ inputs.config }}
        BASELINE: ${{ inputs.baseline }}
        SAVE_BASELINE: ${{ inputs.save-baseline }}
        DEVICES: ${{ inputs.devices }}
        FILTER: ${{ inputs.filter }}
        BLOCK_SIZE: ${{ inputs.block-size }}
        DYNAMIC_SHARED: ${{ inputs.dynamic-shared }}
        MIN_OCCUPANCY: ${{ inputs.min-occupancy }}
        MAX_SPILLS: ${{ inputs.max-spills }}
        ALLOW_UNKNOWN: ${{ inputs.allow-unknown }}
      run: |
        args=()
        add_lines() {
          while read -r line; do
            if [ -n "$line" ]; then args+=("$1$line"); fi
          done <<< "${2//$'\r'/}"
        }
        add_lines --config= "$CONFIG"
        add_lines --baseline= "$BASELINE"
        add_lines --save-baseline= "$SAVE_BASELINE"
        add_lines --device= "$DEVICES"
        add_lines --filter= "$FILTER"
        add_lines --block-size= "$BLOCK_SIZE"
        add_lines --dynamic-shared= "$DYNAMIC_SHARED"
        add_lines --min-occupancy= "$MIN_OCCUPANCY"
        add_lines --max-spills= "$MAX_SPILLS"
        if [ "$ALLOW_UNKNOWN" = true ]; then args+=(--allow-unknown); fi
        args+=(--)
        add_lines '' "$PATHS"

        report="$(mktemp -d "$RUNNER_TEMP/gpu-occupancy.XXXXXX")/summary.md"
        status=0
        node "$GITHUB_ACTION_PATH/bin/gpu-occupancy.js" report --check --format markdown --limit 50 \
          --output "$report" "${args[@]}" < /dev/null || status=$?
        if [ ! -f "$report" ]; then
          echo '**The occupancy gate could not run.** The log of this step says why.' > "$report"
        fi
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        echo "report=$report" >> "$GITHUB_OUTPUT"
        echo "passed=$([ "$status" = 0 ] && echo true || echo false)" >> "$GITHUB_OUTPUT"
        exit "$status"
