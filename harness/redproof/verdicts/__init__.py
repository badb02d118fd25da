"""From evidence to verdicts, and from verdicts to the decision of the gate."""
