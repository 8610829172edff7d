"""Gymnasium environments, and the questions that they answer as mazes do."""
