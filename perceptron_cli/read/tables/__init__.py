"""Tables: bytes become cells (`formats`), which get a header (`headers`) and types (`sheet`)."""
