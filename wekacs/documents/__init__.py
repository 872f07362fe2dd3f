"""What wekacs shows to people: blocks, and a writer for each of text, Markdown, LaTeX and HTML."""
