"""The searches and stored studies behind the notebooks, and the generated pages."""
