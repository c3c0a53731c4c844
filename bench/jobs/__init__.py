"""The kinds of job. Each has a name, and measures itself to give one row of the table."""
