"""A study's SQLite file. No other package runs SQL on it, apart from the upgrade of old ones."""
