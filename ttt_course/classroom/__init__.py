"""What the commands for instructors share: hand-ins, points, limits and pages."""
