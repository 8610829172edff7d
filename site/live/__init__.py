"""The library's own engine, running in the reader's browser. See docs/site.md."""
