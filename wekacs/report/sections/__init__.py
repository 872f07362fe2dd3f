"""The sections of a report's page, each made from `Findings`."""
