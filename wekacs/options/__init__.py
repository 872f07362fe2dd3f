"""The options of `read` and `compare`, each declared once for Python, the command line and TOML.

Nothing here imports a slow library, since `wekacs --help` is made from it.
"""
