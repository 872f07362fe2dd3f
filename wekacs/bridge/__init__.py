"""The only package that touches Java: the JVM, tables, learners and Weka's random draws."""
