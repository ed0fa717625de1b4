"""The years that texts themselves state: one grammar for reading them and for hiding them."""
