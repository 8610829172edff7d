"""XCS again, in ordinary Python and without the engine, to be read and changed."""
