"""XCS a second time, in ordinary Python, to be read and changed. It shares no code with the engine."""
