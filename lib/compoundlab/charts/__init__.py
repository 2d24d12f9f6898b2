"""Tables in, Altair charts out. Altair takes a second to import, so each name of __init__.pyi loads on first use."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
