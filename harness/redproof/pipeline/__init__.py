"""The order of the stages: find mutants, choose among them, run them, judge them."""
