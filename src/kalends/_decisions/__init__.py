"""What a user has decided about estimates: the table that keeps it, and its effect on a corpus."""
