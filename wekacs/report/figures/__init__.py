"""Drawing with matplotlib, which only the page needs."""
