"""Which Java, Weka and packages run, and how they are fetched. None of it needs a running JVM."""
