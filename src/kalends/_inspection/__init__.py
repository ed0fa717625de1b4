"""Find likely leaks and mistakes in a corpus, without fitting anything."""
