"""The agents of lessons 08 to 14, and the catalogue that has every agent by name."""
