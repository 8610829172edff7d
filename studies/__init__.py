"""The searches and stored studies behind the notebooks, and the pages that are made from them."""
