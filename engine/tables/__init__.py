"""The table in memory, its edits and the generated samples."""
