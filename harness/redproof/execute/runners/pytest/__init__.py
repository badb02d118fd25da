"""The shortcuts for pytest: one traced run, and then forks of processes that have done the set-up."""
