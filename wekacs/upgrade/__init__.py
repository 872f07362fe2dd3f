"""What earlier releases stored, brought up to date as it is opened. Readers know one format."""
