"""Reading and writing CSV and TSV, as people save them."""
