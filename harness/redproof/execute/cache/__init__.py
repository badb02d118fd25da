"""What one run leaves in `.redproof/` for the next."""
