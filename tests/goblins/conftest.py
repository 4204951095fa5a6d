from tests.browser import chromium, jupyter, notebook, page

__all__ = ["chromium", "jupyter", "notebook", "page"]
