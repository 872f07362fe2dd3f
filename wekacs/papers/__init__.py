"""The two papers as studies, with their published figures and a verdict on each claim."""
