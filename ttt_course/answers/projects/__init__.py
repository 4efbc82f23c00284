"""The projects: whole algorithms, checked on games and MDPs that are made from a seed."""
