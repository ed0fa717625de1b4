"""Write results into a copy of a TEI, EpiDoc or CEI edition."""
