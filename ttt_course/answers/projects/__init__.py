"""The projects: whole algorithms, checked on games and MDPs that are made afresh from a seed."""
