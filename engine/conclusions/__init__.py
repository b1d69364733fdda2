"""From a fit to a conclusion: what matters, which terms belong, and how sure a reading is."""
