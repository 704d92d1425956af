name: skillgate
description: Tells whether a library of agent skills is fit to ship.
branding:
  icon: shield
  color: green
inputs:
  target:
    description: A module, a folder, a declarations file or the URL of an MCP server. By default, the config's.
    default: ''
  args:
    description: More arguments for `skillgate run`, one a line, such as `--suite=contract,arguments`.
    default: ''
  out:
    description: The folder for reports.
    default: reports
  working-directory:
    description: The folder that holds the config.
    default: .
outputs:
  verdict:
    description: '`pass`, `fail` or `error`.'
    value: ${{ steps.gate.outputs.verdict }}
runs:
  using: composite
  steps:
    - name: Build skillgate
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev
    - name: Run the gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TARGET: ${{ inputs.target }}
        ARGS: ${{ inputs.args }}
        OUT: ${{ inputs.out }}
      run: |
        words=(--out "$OUT")
        while IFS= read -r word; do
          if [ -n "$word" ]; then words+=("$word"); fi
        done <<< "$TARGET"$'\n'"$ARGS"
        code=0
        node "$GITHUB_ACTION_PATH/dist/harness/cli/bin.js" run "${words[@]}" || code=$?
        case $code in 0) verdict=pass ;; 1) verdict=fail ;; *) verdict=error ;; esac
        echo "verdict=$verdict" >> "$GITHUB_OUTPUT"
        exit "$code"
