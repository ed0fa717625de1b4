"""Date, attribute and search documents by their wording."""

import lazy_loader

# The names are listed in __init__.pyi and imported on first use, so `kalends --help` is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
