"""The readers and writers of files. `reader.py` chooses among them."""
