"""Tables and figures. Reads results only, and needs no JVM."""
