"""Liu and Zhou (2006): the natural class distribution against a balanced one."""
