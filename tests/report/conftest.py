from pages import context, page, tab  # noqa: F401
