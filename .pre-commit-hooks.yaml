- id: redproof-lint
  name: redproof lint
  description: Find queue defects that are in the code now.
  entry: redproof lint
  language: python
  types_or: [python, javascript, jsx, ts, tsx]
  # One process reads the project once.
  require_serial: true
