"""Editions in XML: their documents, their own words and their dates."""
