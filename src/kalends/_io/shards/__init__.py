"""Files of rows that are read as a stream, and copied without some of their rows."""
