"""Cython bindings: they convert arguments and call the C in csrc/."""
