"""From results to Markdown, HTML, JUnit and the terminal."""
