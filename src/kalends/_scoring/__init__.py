"""The one place where errors are measured, and where copies are kept out of each other's tests."""
