version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, revive, unconvert, unparam]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
    # Imports point down: cmd, pipeline, data, gen, solver.
    depguard:
      rules:
        pipeline:
          files: ["**/pipeline/**", "!$test"]
          deny:
            - pkg: github.com/boardmill/boardmill/cmd
        data:
          files: ["**/data/**", "!$test"]
          deny:
            - pkg: github.com/boardmill/boardmill/cmd
            - pkg: github.com/boardmill/boardmill/pipeline
        gen:
          list-mode: strict
          files: ["**/gen/**", "!$test"]
          allow: [$gostd, github.com/boardmill/boardmill/solver, golang.org/x/sys/cpu]
        solver:
          list-mode: strict
          files: ["**/solver/**", "!$test"]
          allow: [$gostd, github.com/boardmill/boardmill/solver, golang.org/x/sys/cpu]
        # The checker must share no code with the solver that it checks.
        checker:
          list-mode: strict
          files: ["**/solver/cctv/internal/checker/**", "!$test"]
          allow: [$gostd]
          deny:
            - pkg: unsafe
            - pkg: reflect
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
