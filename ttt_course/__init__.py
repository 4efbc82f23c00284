"""All that runs the course: its answers, the classroom's tools and the `ttt` command."""
