"""Where tests run: private copies of the project, confined and cleared away."""
