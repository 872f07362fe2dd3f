def read_plain_rows(block, attributes):
    return None
