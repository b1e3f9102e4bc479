"""What both languages share: values, runs, findings, comparison and child processes."""
