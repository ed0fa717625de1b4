"""The typed pieces that estimators return."""
