"""Evidence about labels from habits of writing, for texts of any length."""
