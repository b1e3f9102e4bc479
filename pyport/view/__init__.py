"""Results as text, pages and plots."""
