"""From rows to a summary, and from the summary to θ."""
