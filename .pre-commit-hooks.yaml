- id: gitbench
  name: gitbench (registered probes are frozen)
  description: Blocks a commit that changes the probes of an open registration, or adds secret ones.
  entry: gitbench hook check
  language: python
  # The framework never passes deleted files, so the hook reads the index itself.
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
